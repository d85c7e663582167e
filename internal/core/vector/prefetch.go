package vector

// Prefetch has the CPU start loading some cache lines, from where a pointer points on.
// It changes nothing, and does not wait. The lines may run past the object.
func Prefetch[T any](pointer *T, lines int) { prefetch(pointer, 1, 0, lines) }

// PrefetchEach is [Prefetch] for a set of the 64 items that lie so many bytes apart, from the first on.
func PrefetchEach[T any](first *T, items uint64, size, lines int) {
	prefetch(first, items, size, lines)
}

// PrefetchAll is [Prefetch] for the one line that each of some pointers, of any types, points into. They may be nil.
func PrefetchAll(pointers ...any) { prefetchAll(pointers) }
