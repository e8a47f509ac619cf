#include "go_asm.h"
#include "textflag.h"

// These functions use only SSE2, which every amd64 processor has.

// REPEATED defines a constant of 16 bytes, from eight.
#define REPEATED(name, eight) \
	DATA  name+0(SB)/8, $eight \
	DATA  name+8(SB)/8, $eight \
	GLOBL name(SB), RODATA|NOPTR, $16

REPEATED(quotes<>, 0x2222222222222222)
REPEATED(backslashes<>, 0x5c5c5c5c5c5c5c5c)
REPEATED(spaces<>, 0x2020202020202020)
REPEATED(letterNs<>, 0x6e6e6e6e6e6e6e6e)
REPEATED(letterTs<>, 0x7474747474747474)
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

// SKIP_PLAIN moves an offset to the next quote, backslash, control character or byte beyond ASCII. The comparison with
// spaces is signed, so it finds both of the last two. Once the offset is past R8, it jumps to the last label instead.
#define SKIP_PLAIN(offset, loop, nearEnd) \
loop:  \
	CMPQ     offset, R8                \
	JGT      nearEnd                   \
	MOVOU    (SI)(offset*1), X0        \
	MOVO     X0, X1                    \
	MOVOU    spaces<>(SB), X2          \
	PCMPGTB  X0, X2                    \
	PCMPEQB  X8, X0                    \
	PCMPEQB  X9, X1                    \
	POR      X1, X0                    \
	POR      X2, X0                    \
	PMOVMSKB X0, AX                    \
	ADDQ     $16, offset               \
	BSFL     AX, AX                    \
	JZ       loop                      \
	LEAQ     -16(offset)(AX*1), offset

// func skipOrdinary(s string, i int) (end int, flags uint32)
TEXT ·skipOrdinary(SB), NOSPLIT, $0-36
	MOVQ  s_base+0(FP), SI
	MOVQ  s_len+8(FP), R8
	MOVQ  i+16(FP), DI
	SUBQ  $16, R8
	MOVOU quotes<>(SB), X8
	MOVOU backslashes<>(SB), X9

	// Most strings are short and plain, and end here.
	SKIP_PLAIN(DI, plain, ordinary)
	CMPB (SI)(DI*1), $0x22
	JNE  ordinary
	MOVQ DI, end+24(FP)
	MOVL $0, flags+32(FP)
	RET

ordinary:
	SUBQ  $16, R8                 // the last place at which a block fits
	MOVOU letterNs<>(SB), X10
	MOVOU letterTs<>(SB), X13
	MOVOU lastControls<>(SB), X11
	PXOR  X12, X12                // all the bytes seen, ORed
	XORL  R9, R9                  // all the backslashes passed, ORed
	XORL  R10, R10                // 1 where the block before ended in a backslash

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
	MASK(X13, DX)
	ORL    DX, CX
	PMAXUB X11, X0
	PMAXUB X11, X1
	MASK(X11, DX)           // control characters
	LEAQ   (R10)(BX*2), R12 // bytes that follow a backslash
	MOVL   R12, R13
	ORL    AX, CX
	NOTL   CX
	ANDL   R13, CX          // escapes other than \", \n and \t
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
	ANDL R11, BX  // only the backslashes before the stop
	ORL  BX, R9
	BTL  AX, R12
	SBBQ $0, DI   // back to the start of an escape
	JMP  done

tail:
	SUBQ R10, DI

done:
	MOVQ     DI, end+24(FP)
	XORL     AX, AX
	TESTL    R9, R9
	SETNE    AX             // hasEscape
	PMOVMSKB X12, BX
	TESTL    BX, BX
	JZ       ascii
	ORL      $4, AX         // hasHighByte

ascii:
	MOVL AX, flags+32(FP)
	RET

// PLAIN_STRING finds, in BX, the closing quote of the string at DI. It jumps to the last label if there is no string,
// if the string is not plain, or if another byte than the given one follows it.
#define PLAIN_STRING(follower, loop, otherwise) \
	CMPB (SI)(DI*1), $0x22               \
	JNE  otherwise                       \
	LEAQ 1(DI), BX                       \
	SKIP_PLAIN(BX, loop, otherwise)      \
	CMPW (SI)(BX*1), $(follower<<8|0x22) \
	JNE  otherwise

// ADD_NODE appends that string. It moves DI past the byte that follows it, and past a space after that.
#define ADD_NODE(link, tag, next) \
	INCQ BX                   \
	MOVL DI, node_start(R9)   \
	MOVL BX, node_end(R9)     \
	MOVL link, node_link(R9)  \
	MOVL tag, node_tag(R9)    \
	ADDQ $node__size, R9      \
	INCQ R10                  \
	LEAQ 1(BX), DI            \
	CMPB (SI)(DI*1), $0x20    \
	JNE  next                 \
	INCQ DI                   \
	MOVB $1, Index_loose(R13)

// func addPlainMembers(t *Index, i int) (end int, keyBits uint32, beforeValue bool)
TEXT ·addPlainMembers(SB), NOSPLIT, $0-29
	MOVQ    t+0(FP), R13
	MOVQ    i+8(FP), DI
	MOVQ    Index_text(R13), SI
	MOVQ    Index_text+8(R13), R8
	SUBQ    $19, R8                  // A block and the three bytes after it must lie within the text.
	MOVQ    Index_nodes+8(R13), R10  // the number of nodes
	IMUL3Q  $node__size, R10, R9
	ADDQ    Index_nodes(R13), R9     // the address of the next one
	MOVQ    Index_nodes+16(R13), R11
	MOVQ    $const_MaxValues, AX
	CMPQ    R11, AX
	CMOVQGT AX, R11
	SUBQ    $2, R11                  // the most nodes that leave room for a member
	XORL    R12, R12                 // the bits of the keys
	MOVOU   quotes<>(SB), X8
	MOVOU   backslashes<>(SB), X9
	MOVB    $0, beforeValue+28(FP)

key:
	CMPQ    R10, R11
	JGT     done
	CMPQ    DI, R8
	JGT     done
	PLAIN_STRING(0x3a, inKey, done)
	LEAQ    -1(BX), DX                   // From here on, keyHash.
	SUBQ    DI, DX
	JZ      done
	SHLL    $8, DX
	MOVBLZX 1(SI)(DI*1), AX
	ORL     AX, DX
	SHLL    $8, DX
	MOVBLZX -1(SI)(BX*1), AX
	ORL     AX, DX
	IMULL   $const_keyMixer, DX
	IMUL3Q  $(32-const_flagBits), DX, AX // From here on, keyBit.
	SHRQ    $32, AX
	BTSL    AX, R12
	ADD_NODE($0, DX, value)

value:
	PLAIN_STRING(0x2c, inValue, otherValue)
	LEAL 1(R10), DX
	SHLL $const_flagBits, DX
	MOVL Index_line(R13), CX
	ADD_NODE(DX, CX, key)
	JMP  key

otherValue:
	MOVB $1, beforeValue+28(FP)

done:
	MOVQ R10, Index_nodes+8(R13)
	MOVQ DI, end+16(FP)
	SHLL $const_flagBits, R12
	MOVL R12, keyBits+24(FP)
	RET
