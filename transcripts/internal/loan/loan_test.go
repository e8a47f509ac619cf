package loan

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestWhatIsTakenStaysWholeUntilItIsReturned(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var loans [3]Loan
	var held [len(loans)][][]byte
	for step := range 600 {
		which := random.IntN(len(loans))
		switch memory := &loans[which]; random.IntN(8) {
		case 0:
			memory.Return()
			held[which] = nil
		case 1:
			memory.Earlier().Return()
			held[which] = held[which][max(0, len(held[which])-1):]
		default:
			size := random.IntN([]int{2, 100, blockSize + 1, blockSize + blockSize/4}[random.IntN(4)])
			taken := memory.Take(size)
			if len(taken) != size || cap(taken) != size {
				t.Fatalf("asked for %d bytes, and got %d with room for %d", size, len(taken), cap(taken))
			}
			held[which] = append(held[which], taken)
			copy(taken, bytes.Repeat([]byte{byte(which + 1)}, size))
		}
		for owner, all := range held {
			for _, taken := range all {
				if bytes.Count(taken, []byte{byte(owner + 1)}) != len(taken) {
					t.Fatalf("at step %d, memory that loan %d still holds was overwritten", step, owner)
				}
			}
		}
	}
}

func TestWhatIsReturnedIsWiped(t *testing.T) {
	var memory Loan
	taken := memory.Take(4)
	copy(taken, "text")
	if memory.Return(); string(taken) != "\x00\x00\x00\x00" {
		t.Errorf("got %q", taken)
	}
}

func TestALoanHoldsOnToABoundedAmount(t *testing.T) {
	var memory Loan
	for range mostBlocks + 3 {
		memory.Take(blockSize)
	}
	if len(memory.taken) != mostBlocks {
		t.Errorf("it holds %d blocks", len(memory.taken))
	}
}
