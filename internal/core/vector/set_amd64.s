//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "kernels_amd64.h"

// A set is built in R8, by putting the bits of the current lanes at the bottom
// and rotating them out to the top. Rotating back by CX puts all in their places.
#define COLLECT \
	VMOVMSKPD    Y0, R9; \
	ORQ          R9, R8; \
	RORQ         $4, R8

#define CHECK_SET \
	CHECK; \
	CMPQ         CX, $64; \
	JGT          twin

#define FINITE(at) \
	VMOVUPD      at(DI)(AX*8), Y0; \
	VSUBPD       Y0, Y0, Y0; \
	VCMPPD       $ORDERED, Y0, Y0, Y0; \
	COLLECT

TEXT ·Finite(SB), NOSPLIT, $0-32
	MOVQ         a_len+8(FP), CX
	CHECK_SET
	MOVQ         a_base+0(FP), DI
	XORL         R8, R8
	EACH(FINITE)
	ROLQ         CX, R8
	MOVQ         R8, ret+24(FP)
	RET

twin:
	JMP ·finiteTwin(SB)

#define LESS(at) \
	VMOVUPD      at(DI)(AX*8), Y0; \
	VCMPPD       $LT, at(SI)(AX*8), Y0, Y0; \
	COLLECT

TEXT ·Less(SB), NOSPLIT, $0-56
	MOVQ         a_len+8(FP), CX
	CHECK_SET
	LONG_ENOUGH(b_len+32(FP))
	MOVQ         a_base+0(FP), DI
	MOVQ         b_base+24(FP), SI
	XORL         R8, R8
	EACH(LESS)
	ROLQ         CX, R8
	MOVQ         R8, ret+48(FP)
	RET

twin:
	JMP ·lessTwin(SB)

#define DIFFER(at) \
	VMOVUPD      at(DI)(AX*8), Y0; \
	VCMPPD       $NOT_EQ, at(SI)(AX*8), Y0, Y0; \
	COLLECT

TEXT ·Differ(SB), NOSPLIT, $0-56
	MOVQ         a_len+8(FP), CX
	CHECK_SET
	LONG_ENOUGH(b_len+32(FP))
	MOVQ         a_base+0(FP), DI
	MOVQ         b_base+24(FP), SI
	XORL         R8, R8
	EACH(DIFFER)
	ROLQ         CX, R8
	MOVQ         R8, ret+48(FP)
	RET

twin:
	JMP ·differTwin(SB)

// KEEP_UNWANTED puts back the old values of those of four lanes whose bit is not at the bottom of Y4, and moves the next bits down.
#define KEEP_UNWANTED(at, values) \
	VPSLLVQ      ·toSigns(SB), Y4, Y5; \
	VMOVUPD      at(DI)(AX*8), Y6; \
	VBLENDVPD    Y5, values, Y6, values; \
	VPSRLQ       $4, Y4, Y4

// STORE_FINITE stores what LOAD(at, register) gives, in the wanted lanes where that is finite. DX holds those from AX on.
//
// Sixteen lanes are taken at once if their sum is finite, since then they all are, and otherwise four.
// They are blended with what was there, since a masked store is slow on AMD processors.
#define STORE_FINITE(LOAD) \
	XORL         AX, AX; \
	XORL         R8, R8; \
	LEAQ         -16(CX), R13; \
sixteen: \
	CMPQ         AX, R13; \
	JGT          four; \
	LOAD(0, Y0); \
	LOAD(32, Y1); \
	LOAD(64, Y2); \
	LOAD(96, Y3); \
	VADDPD       Y0, Y1, Y4; \
	VADDPD       Y2, Y3, Y5; \
	VADDPD       Y4, Y5, Y4; \
	VSUBPD       Y4, Y4, Y4; \
	VPTEST       Y4, Y4; \
	JNE          four; \
	CMPW         DX, $-1; \
	JEQ          store; \
	VMOVQ        DX, X4; \
	VPBROADCASTQ X4, Y4; \
	KEEP_UNWANTED(0, Y0); \
	KEEP_UNWANTED(32, Y1); \
	KEEP_UNWANTED(64, Y2); \
	KEEP_UNWANTED(96, Y3); \
store: \
	VMOVUPD      Y0, (DI)(AX*8); \
	VMOVUPD      Y1, 32(DI)(AX*8); \
	VMOVUPD      Y2, 64(DI)(AX*8); \
	VMOVUPD      Y3, 96(DI)(AX*8); \
	MOVWQZX      DX, R9; \
	ORQ          R9, R8; \
	RORQ         $16, R8; \
	SHRQ         $16, DX; \
	ADDQ         $16, AX; \
	JMP          sixteen; \
four: \
	CMPQ         AX, CX; \
	JGE          done; \
	LOAD(0, Y1); \
	VSUBPD       Y1, Y1, Y0; \
	VCMPPD       $ORDERED, Y0, Y0, Y0; \
	VMOVQ        DX, X2; \
	VPBROADCASTQ X2, Y2; \
	VPSLLVQ      ·toSigns(SB), Y2, Y2; \
	VANDPD       Y2, Y0, Y0; \
	VMOVUPD      (DI)(AX*8), Y2; \
	VBLENDVPD    Y0, Y1, Y2, Y1; \
	VMOVUPD      Y1, (DI)(AX*8); \
	COLLECT; \
	SHRQ         $4, DX; \
	ADDQ         $4, AX; \
	TESTQ        $15, AX; \
	JNE          four; \
	JMP          sixteen; \
done: \
	VZEROUPPER; \
	ROLQ         CX, R8

#define LOAD_SUM(at, out) \
	VADDPD       at(SI)(AX*8), Y14, out

TEXT ·StoreSum(SB), NOSPLIT, $0-72
	MOVQ         dst_len+8(FP), CX
	CHECK_SET
	LONG_ENOUGH(src_len+32(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         src_base+24(FP), SI
	VBROADCASTSD c+48(FP), Y14
	MOVQ         lanes+56(FP), DX
	STORE_FINITE(LOAD_SUM)
	MOVQ         R8, ret+64(FP)
	RET

twin:
	JMP ·storeSumTwin(SB)

#define LOAD_LINE(at, out) \
	VMULPD       at(SI)(AX*8), Y14, out; \
	VMULPD       at(BX)(AX*8), Y12, Y6; \
	VADDPD       Y13, out, out; \
	VADDPD       Y11, Y6, Y6; \
	VADDPD       Y6, out, out; \
	VADDPD       Y10, out, out; \
	VADDPD       Y9, out, out

TEXT ·StoreLine(SB), NOSPLIT, $0-96
	MOVQ         dst_len+8(FP), CX
	CHECK_SET
	LONG_ENOUGH(a_len+32(FP))
	LONG_ENOUGH(b_len+56(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	MOVQ         b_base+48(FP), BX
	MOVQ         line+72(FP), R8
	VBROADCASTSD Line_AK(R8), Y14
	VBROADCASTSD Line_AC(R8), Y13
	VBROADCASTSD Line_BK(R8), Y12
	VBROADCASTSD Line_BC(R8), Y11
	VBROADCASTSD Line_Plus(R8), Y10
	VBROADCASTSD Line_Offset(R8), Y9
	MOVQ         lanes+80(FP), DX
	STORE_FINITE(LOAD_LINE)
	MOVQ         R8, ret+88(FP)
	RET

twin:
	JMP ·storeLineTwin(SB)
