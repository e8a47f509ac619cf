package formula

import (
	"math"
	"strings"
	"time"
)

// A date is a number of days. Before March 1900, spreadsheet programs disagree on which day a number is.
const (
	firstDay, lastDay = 61, 2958465
	unixDay           = 25569
	secondsInDay      = 24 * 60 * 60
)

func isDay(days float64) bool { return firstDay <= days && days < lastDay+1 }

// Time returns the moment that a number of days stands for, to the second.
func Time(days float64) time.Time {
	return time.Unix(int64(math.Round(days*secondsInDay))-unixDay*secondsInDay, 0).UTC()
}

// Days is the reverse of Time.
func Days(t time.Time) float64 { return float64(t.Unix()+unixDay*secondsInDay) / secondsInDay }

func (a arguments) date(i int) time.Time { return Time(math.Floor(a.number(i))) }

// dayOf returns the number of a date, whose month and day may run over into the next. It is nil out of range.
func dayOf(year, month, day int) Value {
	days := Days(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC))
	if year <= 1900 || !isDay(days) {
		return nil
	}
	return days
}

func parseDate(text string) Value {
	date, _ := time.Parse(time.DateOnly, text) // any other text gives year 1, which is out of range
	return dayOf(date.Year(), int(date.Month()), date.Day())
}

var dateFunctions = map[string]function{
	"DATE":      {"nnn", func(a arguments) Value { return dayOf(a.whole(0, 0), a.whole(1, 0), a.whole(2, 0)) }},
	"DATEVALUE": {"t", func(a arguments) Value { return parseDate(a.text(0)) }},
	"YEAR":      {"d", func(a arguments) Value { return a.date(0).Year() }},
	"MONTH":     {"d", func(a arguments) Value { return int(a.date(0).Month()) }},
	"DAY":       {"d", func(a arguments) Value { return a.date(0).Day() }},
	"HOUR":      ofClock(time.Time.Hour),
	"MINUTE":    ofClock(time.Time.Minute),
	"DAYS":      {"dd", func(a arguments) Value { return a.whole(0, 0) - a.whole(1, 0) }},
	"EOMONTH": {"dn", func(a arguments) Value {
		year, month, _ := a.date(0).Date()
		return dayOf(year, int(month)+a.whole(1, 0)+1, 0)
	}},
	"EDATE": {"dn", func(a arguments) Value {
		year, month, day := a.date(0).Date()
		month += time.Month(a.whole(1, 0))
		return dayOf(year, int(month), min(day, time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()))
	}},
	"WEEKDAY": {"dO", func(a arguments) Value {
		fromSunday := int(a.date(0).Weekday())
		return map[int]Value{1: fromSunday + 1, 2: (fromSunday+6)%7 + 1, 3: (fromSunday + 6) % 7}[a.whole(1, 1)]
	}},
	"NETWORKDAYS": {"dd", func(a arguments) Value {
		weekdaysUpTo := func(day int) int { return day/7*5 + max(day%7-1, 0) } // day 0 is a Saturday
		from, to := a.whole(0, 0), a.whole(1, 0)
		if from > to {
			return weekdaysUpTo(to-1) - weekdaysUpTo(from)
		}
		return weekdaysUpTo(to) - weekdaysUpTo(from-1)
	}},
	"DATEDIF": {"ddt", func(a arguments) Value {
		from, to := a.date(0), a.date(1)
		if to.Before(from) {
			return errNumber
		}
		months := (to.Year()-from.Year())*12 + int(to.Month()-from.Month())
		if to.Day() < from.Day() {
			months--
		}
		return map[string]Value{"y": months / 12, "m": months, "ym": months % 12, "d": a.whole(1, 0) - a.whole(0, 0)}[strings.ToLower(a.text(2))]
	}},
	"TEXT": {"vt", format},
}

func ofClock(part func(time.Time) int) function {
	return function{"n", func(a arguments) Value {
		if a.number(0) < 0 {
			return errNumber
		}
		return part(Time(math.Mod(a.number(0), 1)))
	}}
}
