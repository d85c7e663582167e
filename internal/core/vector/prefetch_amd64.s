//go:build !purego

#include "textflag.h"

TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ       first_data+8(FP), SI
	MOVQ       items+16(FP), BX
	MOVQ       size+24(FP), DX

item:
	TESTQ      BX, BX
	JEQ        done
	TZCNTQ     BX, AX // an older processor takes this for BSF, which gives the same
	BTRQ       AX, BX
	IMULQ      DX, AX
	MOVQ       lines+32(FP), CX

line:
	PREFETCHT0 (SI)(AX*1)
	ADDQ       $64, AX
	DECQ       CX
	JGT        line
	JMP        item

done:
	RET

TEXT ·prefetchAll(SB), NOSPLIT, $0-24
	MOVQ       pointers_base+0(FP), SI
	MOVQ       pointers_len+8(FP), CX
	TESTQ      CX, CX
	JEQ        done

pointer:
	MOVQ       8(SI), AX // the second word of an interface
	PREFETCHT0 (AX)
	ADDQ       $16, SI
	DECQ       CX
	JGT        pointer

done:
	RET
