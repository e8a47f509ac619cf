//go:build !amd64

package prose

func (w *letterWindow) fill(n uint8, text string) (letters uint8, isASCII bool) {
	return w.fillPortably(n, text)
}
