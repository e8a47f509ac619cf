#include "go_asm.h"
#include "textflag.h"

// REPEAT fills a register with one byte.
#define REPEAT(byte, register) \
	MOVL         $(byte), AX        \
	VMOVD        AX, register       \
	VPBROADCASTB register, register

// KEEP writes, at DI, those of the first 8 bytes of X0 that have a bit set, and moves DI past them.
#define KEEP(bits) \
	VMOVQ   (R8)(bits*8), X1 \
	VPSHUFB X1, X0, X1       \
	VMOVQ   X1, (DI)         \
	POPCNTL bits, bits       \
	ADDQ    bits, DI

// func fillInBlocks(w *letterWindow, n uint8, text string, places *[256][8]byte) (letters uint8, isASCII bool)
TEXT ·fillInBlocks(SB), NOSPLIT, $0-42
	MOVBLZX n+8(FP), DI
	ADDQ    w+0(FP), DI
	MOVQ    text_base+16(FP), SI
	MOVQ    text_len+24(FP), CX  // the bytes that are left
	MOVQ    places+32(FP), R8
	MOVL    $0xffff, R9          // the bytes of a block that are new
	VPXOR   X7, X7, X7           // all the bytes seen, ORed

	// Bytes compare as signed numbers, so each range is first moved to the lowest of those, 0x80.
	REPEAT(0x20, X8)
	REPEAT(0x80-0x61, X9)
	REPEAT(0x80+26, X10)
	REPEAT(0x80-0x30, X11)
	REPEAT(0x80+10, X12)

block:
	VMOVDQU   (SI), X0
	VPOR      X0, X7, X7
	VPOR      X8, X0, X1             // lower case
	VPADDB    X9, X1, X1
	VPCMPGTB  X1, X10, X1            // a to z
	VPADDB    X11, X0, X2
	VPCMPGTB  X2, X12, X2            // 0 to 9
	VPOR      X1, X2, X1
	VPMOVMSKB X1, AX
	ANDL      R9, AX
	MOVBLZX   AX, BX
	KEEP(BX)
	VPSRLDQ   $8, X0, X0
	SHRL      $8, AX
	KEEP(AX)
	ADDQ      $const_letterBlock, SI
	SUBQ      $const_letterBlock, CX
	CMPQ      CX, $const_letterBlock
	JGE       block
	TESTQ     CX, CX
	JLE       done

	// The last block ends with the text, and so starts with bytes that have been read.
	LEAQ -const_letterBlock(SI)(CX*1), SI
	MOVL $0xffff0000, R9
	SHRL CX, R9
	JMP  block

done:
	SUBQ      w+0(FP), DI
	MOVB      DI, letters+40(FP)
	VPMOVMSKB X7, AX
	TESTL     AX, AX
	SETEQ     isASCII+41(FP)
	RET
