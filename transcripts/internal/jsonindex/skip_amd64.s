#include "go_asm.h"
#include "textflag.h"

#define SPACE 0x20
#define QUOTE 0x22
#define COMMA 0x2c
#define ZERO 0x30
#define COLON 0x3a

// REPEATED defines a constant of 32 bytes, from eight.
#define REPEATED(name, eight) \
DATA name+0(SB)/8, $eight \
DATA name+8(SB)/8, $eight \
DATA name+16(SB)/8, $eight \
DATA name+24(SB)/8, $eight \
GLOBL name(SB), RODATA|NOPTR, $32

REPEATED(quotes<>, 0x2222222222222222)
REPEATED(backslashes<>, 0x5c5c5c5c5c5c5c5c)
REPEATED(spaces<>, 0x2020202020202020)
REPEATED(letterNs<>, 0x6e6e6e6e6e6e6e6e)
REPEATED(letterTs<>, 0x7474747474747474)
REPEATED(lastControls<>, 0x1f1f1f1f1f1f1f1f)

// func skipOrdinary(s string, i int) (end int, flags uint32)
TEXT ·skipOrdinary(SB), NOSPLIT, $0-36
	MOVQ    i+16(FP), DI
	XORL    AX, AX
	CMPB    ·hasAVX2(SB), $0
	JEQ     return
	MOVQ    s_base+0(FP), SI
	MOVQ    s_len+8(FP), R8
	SUBQ    $32, R8                 // the last place at which a block fits
	VMOVDQU quotes<>(SB), Y8
	VMOVDQU backslashes<>(SB), Y9
	VMOVDQU letterNs<>(SB), Y10
	VMOVDQU letterTs<>(SB), Y13
	VMOVDQU lastControls<>(SB), Y11
	VPXOR   Y12, Y12, Y12           // all the bytes seen, ORed
	XORL    R9, R9                  // all the backslashes passed, ORed
	XORL    R10, R10                // 1 where the block before ended in a backslash
	JMP     next

block:
	VMOVDQU   (SI)(DI*1), Y0
	VPOR      Y0, Y12, Y12
	VPCMPEQB  Y8, Y0, Y1
	VPMOVMSKB Y1, AX           // quotes
	VPCMPEQB  Y9, Y0, Y2
	VPMOVMSKB Y2, BX           // backslashes
	VPCMPEQB  Y10, Y0, Y2
	VPCMPEQB  Y13, Y0, Y3
	VPOR      Y1, Y2, Y2
	VPOR      Y3, Y2, Y2
	VPMOVMSKB Y2, CX           // quotes, and the letters n and t
	VPMAXUB   Y11, Y0, Y0
	VPCMPEQB  Y11, Y0, Y0
	VPMOVMSKB Y0, DX           // control characters
	LEAQ      (R10)(BX*2), R12 // bytes that follow a backslash
	ANDNL     R12, CX, CX      // escapes other than \", \n and \t
	ANDNL     AX, R12, AX      // quotes that are not escaped
	ORL       DX, AX
	ORL       CX, AX
	JNZ       stop
	ORL       BX, R9
	SHRQ      $32, R12
	MOVL      R12, R10
	ADDQ      $32, DI

next:
	CMPQ DI, R8
	JLE  block
	SUBQ R10, DI
	JMP  done

stop:
	BLSMSKL AX, R11
	SHRL    $1, R11
	ANDL    R11, BX // only the backslashes before the stop
	ORL     BX, R9
	TZCNTL  AX, AX
	ADDQ    AX, DI
	BTL     AX, R12
	SBBQ    $0, DI  // back to the start of an escape

done:
	VPMOVMSKB Y12, BX
	VZEROUPPER
	XORL      AX, AX
	TESTL     R9, R9
	SETNE     AX                     // hasEscape
	TESTL     BX, BX
	JZ        return
	ORL       $const_hasHighByte, AX

return:
	MOVQ DI, end+24(FP)
	MOVL AX, flags+32(FP)
	RET

// FIND_STOPS gives R14 a bit for each quote, backslash, control character and byte beyond ASCII among the 32 bytes at CX.
// The comparison with spaces is signed, so it finds both of the last two. Too near the end, it jumps to the label instead.
#define FIND_STOPS(nearEnd) \
	CMPQ      CX, R8         \
	JGT       nearEnd        \
	VMOVDQU   (SI)(CX*1), Y0 \
	VPCMPGTB  Y0, Y10, Y2    \
	VPCMPEQB  Y8, Y0, Y1     \
	VPCMPEQB  Y9, Y0, Y0     \
	VPOR      Y1, Y2, Y2     \
	VPOR      Y0, Y2, Y2     \
	VPMOVMSKB Y2, R14

// NEXT_STOP takes the first of those bits, from a later block if none is left, and gives its place in BX.
#define NEXT_STOP(loop, found, nearEnd) \
loop:  \
	TESTL R14, R14      \
	JNZ   found         \
	ADDQ  $32, CX       \
	FIND_STOPS(nearEnd) \
	JMP   loop          \
	found:          \
	TZCNTL R14, BX  \
	ADDQ   CX, BX   \
	BLSRL  R14, R14

// ADD_NODE appends the key or value from DI to BX. It moves DI past the byte that follows it, and past a space after that.
#define ADD_NODE(link, tag, next) \
	INCQ BX                   \
	MOVL DI, node_start(R9)   \
	MOVL BX, node_end(R9)     \
	MOVL link, node_link(R9)  \
	MOVL tag, node_tag(R9)    \
	ADDQ $node__size, R9      \
	INCQ R10                  \
	LEAQ 1(BX), DI            \
	CMPB (SI)(DI*1), $SPACE   \
	JNE  next                 \
	INCQ DI                   \
	MOVB $1, Index_loose(R13)

// func addPlainMembers(t *Index, i int) (end int, keyBits uint32, beforeValue bool)
TEXT ·addPlainMembers(SB), NOSPLIT, $0-29
	MOVQ    i+8(FP), DI
	XORL    R12, R12                 // the bits of the keys
	MOVB    $0, beforeValue+28(FP)
	CMPB    ·hasAVX2(SB), $0
	JEQ     return
	MOVQ    t+0(FP), R13
	MOVQ    Index_text(R13), SI
	MOVQ    Index_text+8(R13), R8
	SUBQ    $35, R8                  // A block and the three bytes after it must lie within the text.
	MOVQ    Index_nodes+8(R13), R10  // the number of nodes
	IMUL3Q  $node__size, R10, R9
	ADDQ    Index_nodes(R13), R9     // the address of the next one
	MOVQ    Index_nodes+16(R13), R11
	MOVQ    $const_MaxValues, AX
	CMPQ    R11, AX
	CMOVQGT AX, R11
	SUBQ    $2, R11                  // the most nodes that leave room for a member
	VMOVDQU quotes<>(SB), Y8
	VMOVDQU backslashes<>(SB), Y9
	VMOVDQU spaces<>(SB), Y10

key:
	CMPQ    R10, R11
	JGT     done
	LEAQ    1(DI), CX
	FIND_STOPS(done)
	CMPB    (SI)(DI*1), $QUOTE
	JNE     done
	NEXT_STOP(inKey, afterKey, done)
	CMPW    (SI)(BX*1), $(COLON<<8|QUOTE)
	JNE     done
	LEAQ    -1(BX), DX                    // From here on, keyHash.
	SUBQ    DI, DX
	JZ      done
	SHLL    $8, DX
	MOVBLZX 1(SI)(DI*1), AX
	ORL     AX, DX
	SHLL    $8, DX
	MOVBLZX -1(SI)(BX*1), AX
	ORL     AX, DX
	IMULL   $const_keyMixer, DX
	IMUL3Q  $(32-const_flagBits), DX, AX  // From here on, keyBit.
	SHRQ    $32, AX
	BTSL    AX, R12
	ADD_NODE($0, DX, value)

	// Each kind of value leaves the place of its last byte in BX.
value:
	CMPB (SI)(DI*1), $QUOTE
	JNE  word

	// The first stop is the opening quote.
	NEXT_STOP(between, atValue, otherValue)
	NEXT_STOP(inValue, afterValue, otherValue)
	CMPB (SI)(BX*1), $QUOTE
	JNE  otherValue

comma:
	CMPB 1(SI)(BX*1), $COMMA
	JNE  otherValue
	LEAL 1(R10), DX
	SHLL $const_flagBits, DX
	MOVL Index_line(R13), CX
	ADD_NODE(DX, CX, key)
	JMP  key

word:
	CMPQ DI, R8
	JGT  otherValue
	MOVL (SI)(DI*1), AX
	LEAQ 3(DI), BX
	CMPL AX, $0x65757274   // true
	JEQ  comma
	CMPL AX, $0x6c6c756e   // null
	JEQ  comma
	CMPL AX, $0x736c6166   // fals
	JNE  number
	INCQ BX
	CMPB (SI)(BX*1), $0x65 // e
	JEQ  comma
	JMP  otherValue

number:
	MOVQ DI, BX
	SUBB $ZERO, AX
	JEQ  comma      // No digit may follow a first zero.
	CMPB AX, $9
	JHI  otherValue

digits:
	MOVBLZX 1(SI)(BX*1), AX
	SUBB    $ZERO, AX
	CMPB    AX, $9
	JHI     comma
	INCQ    BX
	CMPQ    BX, R8
	JLE     digits

otherValue:
	MOVB $1, beforeValue+28(FP)

done:
	VZEROUPPER
	MOVQ R10, Index_nodes+8(R13)

return:
	MOVQ DI, end+16(FP)
	SHLL $const_flagBits, R12
	MOVL R12, keyBits+24(FP)
	RET
