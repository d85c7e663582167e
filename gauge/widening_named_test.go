package gauge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func wideningRules(depth, firstTag, readers int) gauge.Rules {
	var r gauge.Rules
	for i := range 64 {
		r.Tags = append(r.Tags, gauge.Tag{Name: fmt.Sprint("T", i)})
	}
	var all []gauge.Attribute
	for i := range depth {
		all = append(all, formula(fmt.Sprint("A", i), fmt.Sprintf("A%d{*} + A%[1]d{*|T%d}", i+1, firstTag+i)))
	}
	for i := range readers {
		all = append(all, formula(fmt.Sprint("Q", i), fmt.Sprintf("A0{T%d|T%d}", 16+i%24, 40+i/24)))
	}
	r.Templates = []gauge.TemplateSpec{{Name: "t", Attributes: append(all, base(fmt.Sprint("A", depth), 1))}}
	return r
}

func TestNamedQueriesCountTowardsTheLimitOnWidening(t *testing.T) {
	require.ErrorIs(t, gauge.New().LoadRules(wideningRules(14, 0, 500)), gauge.ErrLimit)
}
