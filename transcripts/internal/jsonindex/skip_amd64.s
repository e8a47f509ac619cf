#include "textflag.h"

// SPREAD fills a vector register with four bytes, repeated.
#define SPREAD(four, out) \
	MOVL   $four, R11 \
	MOVL   R11, out   \
	PSHUFD $0, out, out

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
	SUBQ $32, R8            // the last place at which a block fits
	SPREAD(0x22222222, X8)  // quote
	SPREAD(0x5c5c5c5c, X9)  // backslash
	SPREAD(0x6e6e6e6e, X10) // n
	SPREAD(0x1f1f1f1f, X11) // the last control character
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
