package prose

import "golang.org/x/sys/cpu"

const letterBlock = 16

// fill does what fillPortably does, several times as fast.
func (w *letterWindow) fill(n uint8, text string) (letters uint8, isASCII bool) {
	if len(text) < letterBlock || !cpu.X86.HasAVX2 {
		return w.fillPortably(n, text)
	}
	return fillInBlocks(w, n, text, &placesOfBits)
}

//go:noescape
func fillInBlocks(w *letterWindow, n uint8, text string, places *[256][8]byte) (letters uint8, isASCII bool)

// placesOfBits lists, for each set of 8 bits, the places of those that are 1.
var placesOfBits = func() (table [256][8]byte) {
	for bits := range table {
		places := table[bits][:0]
		for place := range byte(8) {
			if bits>>place&1 == 1 {
				places = append(places, place)
			}
		}
	}
	return table
}()
