// What all kernels share. CX is the number of lanes and AX the current one. A
// kernel's work on four lanes is a macro whose argument is their distance from
// AX in bytes. Go writes operands in reverse: VSUBPD b, a, d is d = a - b, and
// VCMPPD $LT, b, a, d is a < b.

// Comparisons. All but UNORDERED and NOT_EQ are false if either side is NaN.
#define EQ 0x00
#define UNORDERED 0x03
#define NOT_EQ 0x04
#define ORDERED 0x07
#define LT_OR_GT 0x0c
#define LT 0x11
#define LE 0x12
#define GE 0x1d
#define GT 0x1e

// The rounding mode of VROUNDPD.
#define DOWN 9

// CHECK goes to the kernel's label twin unless the assembly can do CX lanes.
#define CHECK \
	CMPB  ·hasAVX2(SB), $0; \
	JEQ   twin; \
	TESTQ $3, CX; \
	JNE   twin

// LONG_ENOUGH goes to the twin, which panics, if an operand is too short.
#define LONG_ENOUGH(length) \
	CMPQ length, CX; \
	JLT  twin

// EACH runs WORK on all lanes, sixteen at a time while there are that many.
#define EACH(WORK) \
	XORL AX, AX; \
	MOVQ CX, R13; \
	ANDQ $-16, R13; \
	JEQ  rest; \
sixteen: \
	WORK(0); \
	WORK(32); \
	WORK(64); \
	WORK(96); \
	ADDQ $16, AX; \
	CMPQ AX, R13; \
	JLT  sixteen; \
rest: \
	CMPQ AX, CX; \
	JGE  done; \
	WORK(0); \
	ADDQ $4, AX; \
	JMP  rest; \
done: \
	VZEROUPPER

// TOLERANCE sets out to the gap that num.Equal forgives between a and b.
#define TOLERANCE(a, b, out, scratch) \
	VANDPD ·allButSign(SB), a, out; \
	VANDPD ·allButSign(SB), b, scratch; \
	VMINPD scratch, out, out; \
	VMINPD ·largest(SB), out, out; \
	VMULPD ·relative(SB), out, out; \
	VMAXPD ·absolute(SB), out, out

// NEAR sets out to a mask of num.Equal(a, b), but for two equal infinities.
#define NEAR(a, b, out, scratch) \
	TOLERANCE(a, b, out, scratch); \
	VSUBPD b, a, scratch; \
	VANDPD ·allButSign(SB), scratch, scratch; \
	VCMPPD $LE, out, scratch, out
