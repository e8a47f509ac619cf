#include "textflag.h"

// REPEATED defines a constant of 16 bytes, from eight.
#define REPEATED(name, eight) \
	DATA  name+0(SB)/8, $eight \
	DATA  name+8(SB)/8, $eight \
	GLOBL name(SB), RODATA|NOPTR, $16

REPEATED(quotes<>, 0x2222222222222222)
REPEATED(backslashes<>, 0x5c5c5c5c5c5c5c5c)
REPEATED(spaces<>, 0x2020202020202020)
REPEATED(letterNs<>, 0x6e6e6e6e6e6e6e6e)
REPEATED(lastControls<>, 0x1f1f1f1f1f1f1f1f)

// MASK gives a bit for each of the 32 bytes in X0 and X1, set where the byte is the wanted one.
#define MASK(wanted, out) \
	MOVO     X0, X2     \
	MOVO     X1, X3     \
	PCMPEQB  wanted, X2 \
	PCMPEQB  wanted, X3 \
	PMOVMSKB X2, out    \
	PMOVMSKB X3, R11    \
	SHLL     $16, R11   \
	ORL      R11, out

// func skipOrdinary(s string, i int) (end int, flags uint32)
// It uses only SSE2, which every amd64 processor has.
TEXT ·skipOrdinary(SB), NOSPLIT, $0-36
	MOVQ s_base+0(FP), SI
	MOVQ s_len+8(FP), R8
	MOVQ i+16(FP), DI
	SUBQ $16, R8
	MOVOU quotes<>(SB), X8
	MOVOU backslashes<>(SB), X9

plain: // Most strings are short and hold only printable ASCII, so they end in this loop.
	CMPQ     DI, R8
	JGT      ordinary
	MOVOU    (SI)(DI*1), X0
	MOVO     X0, X1
	MOVOU    spaces<>(SB), X2
	PCMPGTB  X0, X2 // control characters and, as the comparison is signed, bytes beyond ASCII
	PCMPEQB  X8, X0
	PCMPEQB  X9, X1
	POR      X1, X0
	POR      X2, X0
	PMOVMSKB X0, AX
	ADDQ     $16, DI
	BSFL     AX, AX
	JZ       plain
	LEAQ     -16(DI)(AX*1), DI
	CMPB     (SI)(DI*1), $0x22
	JNE      ordinary
	MOVQ     DI, end+24(FP)
	MOVL     $0, flags+32(FP)
	RET

ordinary:
	SUBQ  $16, R8           // the last place at which a block fits
	MOVOU letterNs<>(SB), X10
	MOVOU lastControls<>(SB), X11
	PXOR X12, X12           // all the bytes seen, ORed
	XORL R9, R9             // all the backslashes passed, ORed
	XORL R10, R10           // 1 where the block before ended in a backslash

block:
	CMPQ   DI, R8
	JGT    tail
	MOVOU  (SI)(DI*1), X0
	MOVOU  16(SI)(DI*1), X1
	POR    X0, X12
	POR    X1, X12
	MASK(X8, AX)
	MASK(X9, BX)
	MASK(X10, CX)
	PMAXUB X11, X0
	PMAXUB X11, X1
	MASK(X11, DX)           // control characters
	LEAQ   (R10)(BX*2), R12 // bytes that follow a backslash
	MOVL   R12, R13
	ORL    AX, CX
	NOTL   CX
	ANDL   R13, CX          // escapes other than \" and \n
	NOTL   R13
	ANDL   R13, AX          // quotes that are not escaped
	ORL    DX, AX
	ORL    CX, AX
	JNZ    stop
	ORL    BX, R9
	SHRQ   $32, R12
	MOVL   R12, R10
	ADDQ   $32, DI
	JMP    block

stop:
	BSFL AX, AX
	ADDQ AX, DI
	XORL R11, R11
	BTSL AX, R11
	DECL R11
	ANDL R11, BX // only the backslashes before the stop
	ORL  BX, R9
	BTL  AX, R12
	SBBQ $0, DI  // back to the start of an escape
	JMP  done

tail:
	SUBQ R10, DI

done:
	MOVQ     DI, end+24(FP)
	XORL     AX, AX
	TESTL    R9, R9
	SETNE    AX     // hasEscape
	PMOVMSKB X12, BX
	TESTL    BX, BX
	JZ       ascii
	ORL      $4, AX // hasHighByte

ascii:
	MOVL AX, flags+32(FP)
	RET
