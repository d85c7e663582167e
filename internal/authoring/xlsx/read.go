package xlsx

import "github.com/archegauge/arche-gauge/internal/authoring/rulefile"

// ReadRules is [rulefile.Read] for rule files whose tables may be in workbooks.
func ReadRules(sources ...rulefile.Source) *rulefile.Set {
	able := make([]rulefile.Source, len(sources))
	for i, source := range sources {
		able[i] = rulefile.WithWorkbooks(source, Open)
	}
	return rulefile.Read(able...)
}
