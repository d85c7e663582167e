//go:build !purego

#include "textflag.h"
#include "kernels_amd64.h"

#define FILL(at) \
	VMOVUPD      Y14, at(DI)(AX*8)

TEXT ·Fill(SB), NOSPLIT, $0-32
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	VBROADCASTSD x+24(FP), Y14
	EACH(FILL)
	RET

twin:
	JMP ·fillTwin(SB)

#define ADD(at) \
	VMOVUPD      at(SI)(AX*8), Y0; \
	VADDPD       at(DX)(AX*8), Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Add(SB), NOSPLIT, $0-72
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	LONG_ENOUGH(b_len+56(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	MOVQ         b_base+48(FP), DX
	EACH(ADD)
	RET

twin:
	JMP ·addTwin(SB)

#define MUL(at) \
	VMOVUPD      at(SI)(AX*8), Y0; \
	VMULPD       at(DX)(AX*8), Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Mul(SB), NOSPLIT, $0-72
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	LONG_ENOUGH(b_len+56(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	MOVQ         b_base+48(FP), DX
	EACH(MUL)
	RET

twin:
	JMP ·mulTwin(SB)

#define AFFINE(at) \
	VMULPD       at(SI)(AX*8), Y14, Y0; \
	VADDPD       Y13, Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Affine(SB), NOSPLIT, $0-64
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	VBROADCASTSD k+48(FP), Y14
	VBROADCASTSD c+56(FP), Y13
	EACH(AFFINE)
	RET

twin:
	JMP ·affineTwin(SB)

#define ADD_BASE(at) \
	VMOVUPD      at(SI)(AX*8), Y0; \
	VCMPPD       $ORDERED, Y0, Y0, Y1; \
	VANDPD       Y1, Y0, Y0; \
	VADDPD       Y14, Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·AddBase(SB), NOSPLIT, $0-56
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(base_len+32(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         base_base+24(FP), SI
	VBROADCASTSD c+48(FP), Y14
	EACH(ADD_BASE)
	RET

twin:
	JMP ·addBaseTwin(SB)

// On a tie or a NaN, VMINPD and VMAXPD give the operand that is written first.
// Order and the clamps rely on that to leave such lanes as they are.
#define ORDER(at) \
	VMOVUPD      at(DI)(AX*8), Y1; \
	VMOVUPD      at(SI)(AX*8), Y2; \
	VMINPD       Y1, Y2, Y0; \
	VMAXPD       Y2, Y1, Y1; \
	VMOVUPD      Y0, at(DI)(AX*8); \
	VMOVUPD      Y1, at(SI)(AX*8)

TEXT ·Order(SB), NOSPLIT, $0-48
	MOVQ         lo_len+8(FP), CX
	CHECK
	LONG_ENOUGH(hi_len+32(FP))
	MOVQ         lo_base+0(FP), DI
	MOVQ         hi_base+24(FP), SI
	EACH(ORDER)
	RET

twin:
	JMP ·orderTwin(SB)

#define CLAMP(at) \
	VMAXPD       at(SI)(AX*8), Y14, Y0; \
	VMINPD       Y0, Y13, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Clamp(SB), NOSPLIT, $0-64
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	VBROADCASTSD lo+48(FP), Y14
	VBROADCASTSD hi+56(FP), Y13
	EACH(CLAMP)
	RET

twin:
	JMP ·clampTwin(SB)

#define CLAMP_COLUMNS(at) \
	VMOVUPD      at(DX)(AX*8), Y1; \
	VMOVUPD      at(BX)(AX*8), Y2; \
	VMAXPD       at(SI)(AX*8), Y1, Y0; \
	VMINPD       Y0, Y2, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·ClampColumns(SB), NOSPLIT, $0-96
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	LONG_ENOUGH(lo_len+56(FP))
	LONG_ENOUGH(hi_len+80(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	MOVQ         lo_base+48(FP), DX
	MOVQ         hi_base+72(FP), BX
	EACH(CLAMP_COLUMNS)
	RET

twin:
	JMP ·clampColumnsTwin(SB)

#define KEEP(at) \
	VMOVUPD      at(SI)(AX*8), Y0; \
	VCMPPD       $LT_OR_GT, ·zero(SB), Y0, Y0; \
	VBLENDVPD    Y0, at(DI)(AX*8), Y14, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Keep(SB), NOSPLIT, $0-56
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(condition_len+32(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         condition_base+24(FP), SI
	VBROADCASTSD otherwise+48(FP), Y14
	EACH(KEEP)
	RET

twin:
	JMP ·keepTwin(SB)

// ROUND_DOWN sets Y0 to num.Floor(Y0).
#define ROUND_DOWN \
	VROUNDPD     $DOWN, Y0, Y1; \
	VADDPD       ·one(SB), Y1, Y2; \
	NEAR(Y0, Y2, Y3, Y4); \
	VSUBPD       Y1, Y0, Y0; \
	VCMPPD       $GT, ·half(SB), Y0, Y0; \
	VANDPD       Y3, Y0, Y0; \
	VANDPD       ·one(SB), Y0, Y0; \
	VADDPD       Y1, Y0, Y0

// LOAD_SIZE loads a's size into Y0 and its sign into Y5.
#define LOAD_SIZE(at) \
	VMOVUPD      at(SI)(AX*8), Y0; \
	VANDPD       ·sign(SB), Y0, Y5; \
	VXORPD       Y5, Y0, Y0

// STORE_SIGNED stores Y0 with the sign in Y5, but never as -0.
#define STORE_SIGNED(at) \
	VXORPD       Y5, Y0, Y0; \
	VADDPD       ·zero(SB), Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

#define FLOOR(at) \
	VMOVUPD      at(SI)(AX*8), Y0; \
	ROUND_DOWN; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Floor(SB), NOSPLIT, $0-48
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	EACH(FLOOR)
	RET

twin:
	JMP ·floorTwin(SB)

#define CEIL(at) \
	VMOVUPD      ·sign(SB), Y5; \
	VXORPD       at(SI)(AX*8), Y5, Y0; \
	ROUND_DOWN; \
	STORE_SIGNED(at)

TEXT ·Ceil(SB), NOSPLIT, $0-48
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	EACH(CEIL)
	RET

twin:
	JMP ·ceilTwin(SB)

#define TRUNC(at) \
	LOAD_SIZE(at); \
	ROUND_DOWN; \
	STORE_SIGNED(at)

TEXT ·Trunc(SB), NOSPLIT, $0-48
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	EACH(TRUNC)
	RET

twin:
	JMP ·truncTwin(SB)

#define ROUND(at) \
	LOAD_SIZE(at); \
	VROUNDPD     $DOWN, Y0, Y1; \
	VADDPD       ·half(SB), Y1, Y2; \
	NEAR(Y0, Y2, Y3, Y4); \
	VSUBPD       Y1, Y0, Y0; \
	VCMPPD       $GT, ·quarter(SB), Y0, Y2; \
	VCMPPD       $GE, ·half(SB), Y0, Y0; \
	VANDPD       Y3, Y2, Y2; \
	VORPD        Y2, Y0, Y0; \
	VANDPD       ·one(SB), Y0, Y0; \
	VADDPD       Y1, Y0, Y0; \
	STORE_SIGNED(at)

TEXT ·Round(SB), NOSPLIT, $0-48
	MOVQ         dst_len+8(FP), CX
	CHECK
	LONG_ENOUGH(a_len+32(FP))
	MOVQ         dst_base+0(FP), DI
	MOVQ         a_base+24(FP), SI
	EACH(ROUND)
	RET

twin:
	JMP ·roundTwin(SB)
