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
