//go:build !purego

#include "textflag.h"

// FOUR declares a constant in all four lanes of a vector.
#define FOUR(name, value) \
	DATA  name+0(SB)/8, value; \
	DATA  name+8(SB)/8, value; \
	DATA  name+16(SB)/8, value; \
	DATA  name+24(SB)/8, value; \
	GLOBL name(SB), RODATA|NOPTR, $32

FOUR(·zero, $0)
FOUR(·quarter, $0.25)
FOUR(·half, $0.5)
FOUR(·one, $1.0)
FOUR(·sign, $0x8000000000000000)
FOUR(·allButSign, $0x7fffffffffffffff)
FOUR(·largest, $0x7fefffffffffffff)

// The tolerances of package num.
FOUR(·absolute, $1e-9)
FOUR(·relative, $1e-15)

// Shifting by these moves bit i of a set of lanes to the sign of lane i.
DATA  ·toSigns+0(SB)/8, $63
DATA  ·toSigns+8(SB)/8, $62
DATA  ·toSigns+16(SB)/8, $61
DATA  ·toSigns+24(SB)/8, $60
GLOBL ·toSigns(SB), RODATA|NOPTR, $32
