//go:build !purego

#include "textflag.h"
#include "kernels_amd64.h"

// HALVE is one step of a lane's binary search, with no branch to mispredict:
// segment moves on by R12 bytes if the point there is not beyond the lane's x.
#define HALVE(at, segment) \
	LEAQ     (segment)(R12*1), R13; \
	VMOVSD   at(SI)(AX*8), X0; \
	VUCOMISD (R13), X0; \
	CMOVQCC  R13, segment

// R8 to R11 point to the segments of four lanes, and DX counts the segments still in question.
TEXT ·Curve(SB), NOSPLIT, $0-73
	MOVQ dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	CMPQ points_len+56(FP), $2
	JLT  twin
	MOVQ dst_base+0(FP), DI
	MOVQ a_base+24(FP), SI
	MOVQ points_base+48(FP), BX
	XORL AX, AX

four:
	CMPQ AX, CX
	JGE  done
	MOVQ BX, R8
	MOVQ BX, R9
	MOVQ BX, R10
	MOVQ BX, R11
	MOVQ points_len+56(FP), DX
	DECQ DX

search:
	MOVQ DX, R12
	SHRQ $1, R12
	JEQ  found
	SUBQ R12, DX
	SHLQ $4, R12
	HALVE(0, R8)
	HALVE(8, R9)
	HALVE(16, R10)
	HALVE(24, R11)
	JMP  search

found:
	// The segments go from (Y1, Y2) to (Y3, Y4).
	VMOVUPD     (R8), X5
	VINSERTF128 $1, (R10), Y5, Y5
	VMOVUPD     (R9), X6
	VINSERTF128 $1, (R11), Y6, Y6
	VUNPCKLPD   Y6, Y5, Y1
	VUNPCKHPD   Y6, Y5, Y2
	VMOVUPD     16(R8), X5
	VINSERTF128 $1, 16(R10), Y5, Y5
	VMOVUPD     16(R9), X6
	VINSERTF128 $1, 16(R11), Y6, Y6
	VUNPCKLPD   Y6, Y5, Y3
	VUNPCKHPD   Y6, Y5, Y4
	VMOVUPD     (SI)(AX*8), Y0
	CMPB        linear+72(FP), $0
	JEQ         step
	VSUBPD      Y1, Y0, Y5
	VSUBPD      Y1, Y3, Y6
	VDIVPD      Y6, Y5, Y5
	VSUBPD      Y2, Y4, Y6
	VMULPD      Y6, Y5, Y5
	VADDPD      Y2, Y5, Y5
	JMP         ends

step:
	NEAR(Y0, Y3, Y5, Y6)
	VBLENDVPD Y5, Y4, Y2, Y5

ends:
	VCMPPD    $GE, Y3, Y0, Y6
	VBLENDVPD Y6, Y4, Y5, Y5
	VCMPPD    $LE, Y1, Y0, Y6
	VBLENDVPD Y6, Y2, Y5, Y5
	VCMPPD    $UNORDERED, Y0, Y0, Y6
	VORPD     Y6, Y5, Y5
	VMOVUPD   Y5, (DI)(AX*8)
	ADDQ      $4, AX
	JMP       four

done:
	VZEROUPPER
	RET

twin:
	JMP ·curveTwin(SB)
