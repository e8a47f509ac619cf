package formula

import (
	"cmp"
	"math"
	"slices"

	"github.com/rescore/rescore/internal/lists"
)

var financeFunctions = map[string]function{
	"FV": {"nnnOO", func(a arguments) Value {
		return loan{a.number(0), a.number(1), a.number(4) != 0}.future(a.number(2), a.number(3))
	}},
	"PV": {"nnnOO", func(a arguments) Value {
		l := loan{a.number(0), a.number(1), a.number(4) != 0}
		return (l.future(a.number(2), 0) - a.number(3)) / l.growth()
	}},
	"PMT": {"nnnOO", func(a arguments) Value {
		return loan{a.number(0), a.number(1), a.number(4) != 0}.payment(a.number(2), a.number(3))
	}},
	"IPMT": partOfPayment(func(_, interest float64) float64 { return interest }),
	"PPMT": partOfPayment(func(payment, interest float64) float64 { return payment - interest }),
	"NPER": {"nnnO", func(a arguments) Value {
		rate, payment, present, future := a.number(0), a.number(1), a.number(2), a.number(3)
		if rate == 0 {
			return -(present + future) / payment
		}
		return math.Log((payment-future*rate)/(payment+present*rate)) / math.Log1p(rate)
	}},
	"RATE": {"nnnOO", func(a arguments) Value {
		return solve(func(rate float64) float64 {
			return loan{rate, a.number(0), a.number(4) != 0}.future(a.number(1), a.number(2)) - a.number(3)
		})
	}},
	"SLN": {"nnn", func(a arguments) Value { return divide(a.number(0)-a.number(1), a.number(2)) }},
	"NPV": {"or+r", func(a arguments) Value {
		flows, failure := a.numbersIn(a.asNumbers(a.values[1:]))
		return cmp.Or[Value](failure, presentValue(a.number(0), flows))
	}},
	"IRR": {"rA", internalRate},
}

// loan is a series of equal payments. Money that is paid out is negative.
type loan struct {
	rate, periods float64
	inAdvance     bool
}

// growth is no number for a rate that takes away everything.
func (l loan) growth() float64 {
	if l.rate <= -1 {
		return math.NaN()
	}
	return math.Pow(1+l.rate, l.periods)
}

func (l loan) future(payment, present float64) float64 {
	if l.rate == 0 {
		return -(present + payment*l.periods)
	} else if l.inAdvance {
		payment *= 1 + l.rate
	}
	return -(present*l.growth() + payment*(l.growth()-1)/l.rate)
}

func (l loan) payment(present, future float64) float64 {
	return (future - l.future(0, present)) / l.future(1, 0)
}

func partOfPayment(part func(payment, interest float64) float64) function {
	return function{"nnnnO", func(a arguments) Value {
		rate, period, periods, present := a.number(0), a.number(1), a.number(2), a.number(3)
		if period < 1 || period > periods {
			return errNumber
		}
		payment := loan{rate: rate, periods: periods}.payment(present, a.number(4))
		return part(payment, rate*loan{rate: rate, periods: period - 1}.future(payment, present))
	}}
}

// solve returns the rate from -50% to 400% at which a balance changes its sign, or nil if there is none.
func solve(balance func(rate float64) float64) Value {
	const halvings = 64
	low, high := -0.5, 4.0
	atLow := balance(low)
	if bracketed := atLow*balance(high) < 0; !bracketed {
		return nil
	}
	for range halvings {
		if middle := (low + high) / 2; (balance(middle) < 0) == (atLow < 0) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// presentValue discounts payments that come at the end of each period.
func presentValue(rate float64, flows []float64) (present float64) {
	for _, flow := range slices.Backward(flows) {
		present = (present + flow) / (1 + rate)
	}
	return present
}

// internalRate is nil unless the flows change their sign exactly once, since they may otherwise have several rates.
func internalRate(a arguments) Value {
	flows, failure := a.numbersIn(a.asNumbers(a.values[:1]))
	payments := lists.Without(flows, func(x float64) bool { return x == 0 })
	if signs := slices.Compact(lists.Map(payments, math.Signbit)); failure != nil || len(signs) != 2 || !a.afford(len(flows)*workPerSorted) {
		return failure
	}
	return solve(func(rate float64) float64 { return presentValue(rate, flows) })
}
