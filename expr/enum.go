package expr

import "hash/fnv"

// The numbers of enums have 15 digits. That is far above the values of ordinary
// attributes, few enough for a float64 or a spreadsheet to hold exactly, and low
// enough that == tells neighbours apart.
const (
	lowestEnumNumber = 100_000_000_000_000
	enumNumbers      = 400_000_000_000_000
)

// EnumNumber returns the number that the constant enum.member stands for. It is
// whole, never 0, and comes from the text alone. Saves hold these numbers, so
// they are the same in every version.
//
// Two texts can have one number, but among 10,000 the chance of that is about
// one in eight million.
func EnumNumber(enum, member string) float64 {
	hash := fnv.New64a()
	hash.Write([]byte(enum + "." + member))
	return float64(lowestEnumNumber + hash.Sum64()%enumNumbers)
}
