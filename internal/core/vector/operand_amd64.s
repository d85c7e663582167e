//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "kernels_amd64.h"

// OPEN loads the parts of an Operand into registers.
#define OPEN(operand, column, k, c) \
	MOVQ         operand, R8; \
	LONG_ENOUGH((Operand_Column+8)(R8)); \
	MOVQ         Operand_Column(R8), column; \
	VBROADCASTSD Operand_K(R8), k; \
	VBROADCASTSD Operand_C(R8), c

#define OPEN_FIRST(operand) OPEN(operand, SI, Y14, Y13)
#define OPEN_SECOND(operand) OPEN(operand, DX, Y12, Y11)
#define OPEN_THIRD(operand) OPEN(operand, BX, Y10, Y9)

// These load the values of one, two or three operands into Y0, Y1 and Y2.
#define LOAD_ONE(at) \
	VMULPD       at(SI)(AX*8), Y14, Y0; \
	VADDPD       Y13, Y0, Y0

#define LOAD_TWO(at) \
	LOAD_ONE(at); \
	VMULPD       at(DX)(AX*8), Y12, Y1; \
	VADDPD       Y11, Y1, Y1

#define LOAD_THREE(at) \
	LOAD_TWO(at); \
	VMULPD       at(BX)(AX*8), Y10, Y2; \
	VADDPD       Y9, Y2, Y2

// STORE_TRUTH stores the mask in Y0 as 1 or 0.
#define STORE_TRUTH(at) \
	VANDPD       ·one(SB), Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

#define STORE_OPPOSITE(at) \
	VANDNPD      ·one(SB), Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

#define IS_TRUE(x) VCMPPD $LT_OR_GT, ·zero(SB), x, x

// On a tie or a NaN, VMINPD and VMAXPD give the operand that is written first.
// Go wants -0 below 0 and NaN from any NaN, so these combine both orders.
#define GO_MIN(y) \
	VMINPD       y, Y0, Y2; \
	VMINPD       Y0, y, Y0; \
	VORPD        Y2, Y0, Y0

#define GO_MAX(y) \
	VCMPPD       $UNORDERED, y, Y0, Y3; \
	VMAXPD       y, Y0, Y2; \
	VMAXPD       Y0, y, Y0; \
	VANDPD       Y2, Y0, Y0; \
	VORPD        Y3, Y0, Y0

// NEAR_OR sets Y0 to a mask of where Y0 and Y1 compare so, or are all but equal.
#define NEAR_OR(comparison) \
	NEAR(Y0, Y1, Y2, Y3); \
	VCMPPD       $comparison, Y1, Y0, Y0; \
	VORPD        Y2, Y0, Y0

#define SUM(at) \
	LOAD_TWO(at); \
	VADDPD       Y1, Y0, Y0; \
	VADDPD       Y8, Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Sum(SB), NOSPLIT, $0-48
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	VBROADCASTSD plus+40(FP), Y8
	EACH(SUM)
	RET

twin:
	JMP ·sumTwin(SB)

#define DIFFERENCE(at) \
	LOAD_TWO(at); \
	VSUBPD       Y1, Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Difference(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(DIFFERENCE)
	RET

twin:
	JMP ·differenceTwin(SB)

#define PRODUCT(at) \
	LOAD_TWO(at); \
	VMULPD       Y1, Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Product(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(PRODUCT)
	RET

twin:
	JMP ·productTwin(SB)

#define QUOTIENT(at) \
	LOAD_TWO(at); \
	VDIVPD       Y1, Y0, Y0; \
	VCMPPD       $NOT_EQ, ·zero(SB), Y1, Y1; \
	VANDPD       Y1, Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Quotient(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(QUOTIENT)
	RET

twin:
	JMP ·quotientTwin(SB)

#define MIN(at) \
	LOAD_TWO(at); \
	GO_MIN(Y1); \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Min(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(MIN)
	RET

twin:
	JMP ·minTwin(SB)

#define MAX(at) \
	LOAD_TWO(at); \
	GO_MAX(Y1); \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Max(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(MAX)
	RET

twin:
	JMP ·maxTwin(SB)

#define AND(at) \
	LOAD_TWO(at); \
	IS_TRUE(Y0); \
	IS_TRUE(Y1); \
	VANDPD       Y1, Y0, Y0; \
	STORE_TRUTH(at)

TEXT ·And(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(AND)
	RET

twin:
	JMP ·andTwin(SB)

#define OR(at) \
	LOAD_TWO(at); \
	IS_TRUE(Y0); \
	IS_TRUE(Y1); \
	VORPD        Y1, Y0, Y0; \
	STORE_TRUTH(at)

TEXT ·Or(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(OR)
	RET

twin:
	JMP ·orTwin(SB)

#define BELOW(at) \
	LOAD_TWO(at); \
	TOLERANCE(Y0, Y1, Y2, Y3); \
	VSUBPD       Y0, Y1, Y0; \
	VCMPPD       $GT, Y2, Y0, Y0; \
	STORE_TRUTH(at)

TEXT ·Below(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(BELOW)
	RET

twin:
	JMP ·belowTwin(SB)

#define AT_MOST(at) \
	LOAD_TWO(at); \
	NEAR_OR(LE); \
	STORE_TRUTH(at)

TEXT ·AtMost(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(AT_MOST)
	RET

twin:
	JMP ·atMostTwin(SB)

#define EQUAL(at) \
	LOAD_TWO(at); \
	NEAR_OR(EQ); \
	STORE_TRUTH(at)

TEXT ·Equal(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(EQUAL)
	RET

twin:
	JMP ·equalTwin(SB)

#define UNEQUAL(at) \
	LOAD_TWO(at); \
	NEAR_OR(EQ); \
	STORE_OPPOSITE(at)

TEXT ·Unequal(SB), NOSPLIT, $0-40
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	EACH(UNEQUAL)
	RET

twin:
	JMP ·unequalTwin(SB)

#define NOT(at) \
	LOAD_ONE(at); \
	IS_TRUE(Y0); \
	STORE_OPPOSITE(at)

TEXT ·Not(SB), NOSPLIT, $0-32
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	EACH(NOT)
	RET

twin:
	JMP ·notTwin(SB)

#define ABS(at) \
	LOAD_ONE(at); \
	VANDPD       ·allButSign(SB), Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Abs(SB), NOSPLIT, $0-32
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	EACH(ABS)
	RET

twin:
	JMP ·absTwin(SB)

#define SQRT(at) \
	LOAD_ONE(at); \
	VSQRTPD      Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Sqrt(SB), NOSPLIT, $0-32
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	EACH(SQRT)
	RET

twin:
	JMP ·sqrtTwin(SB)

#define MIN_MAX(at) \
	LOAD_ONE(at); \
	GO_MAX(Y8); \
	GO_MIN(Y7); \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·MinMax(SB), NOSPLIT, $0-48
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	VBROADCASTSD lo+32(FP), Y8
	VBROADCASTSD hi+40(FP), Y7
	EACH(MIN_MAX)
	RET

twin:
	JMP ·minMaxTwin(SB)

#define LERP(at) \
	LOAD_THREE(at); \
	VSUBPD       Y0, Y1, Y1; \
	VMULPD       Y2, Y1, Y1; \
	VADDPD       Y1, Y0, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Lerp(SB), NOSPLIT, $0-48
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(a+24(FP))
	OPEN_SECOND(b+32(FP))
	OPEN_THIRD(t+40(FP))
	EACH(LERP)
	RET

twin:
	JMP ·lerpTwin(SB)

#define SELECT(at) \
	LOAD_THREE(at); \
	IS_TRUE(Y0); \
	VBLENDVPD    Y0, Y1, Y2, Y0; \
	VMOVUPD      Y0, at(DI)(AX*8)

TEXT ·Select(SB), NOSPLIT, $0-48
	MOVQ         dst_len+8(FP), CX
	CHECK
	MOVQ         dst_base+0(FP), DI
	OPEN_FIRST(condition+24(FP))
	OPEN_SECOND(a+32(FP))
	OPEN_THIRD(b+40(FP))
	EACH(SELECT)
	RET

twin:
	JMP ·selectTwin(SB)
