package save

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

type names = map[string]string

func newPatch(t *testing.T, renamed Renamed, retired Retired) *Patch {
	p, problems := NewPatch(renamed, retired)
	require.Empty(t, problems)
	return p
}

func resolved(to string, retired bool) string { return fmt.Sprint(to, " ", retired) }

func TestRenamesChain(t *testing.T) {
	p := newPatch(t, Renamed{
		Attributes: names{"Z": "B", "B": " C ", "A": "C", "Fate": "Luck"},
		Params:     map[string]names{"wet": {"roll": "amount"}},
	}, Retired{Attributes: []string{"Luck"}})
	require.Equal(t, "C false", resolved(p.Resolve(KindAttribute, "Z")))
	require.Equal(t, "Z false", resolved(p.Resolve(KindEffect, "Z")))
	require.Equal(t, "Luck true", resolved(p.Resolve(KindAttribute, "Fate")))
	require.Equal(t, "amount false", resolved(p.ResolveParam("wet", "roll")))
	require.Equal(t, "roll false", resolved(p.ResolveParam("dry", "roll")))
	require.Equal(t, "Z", p.Original(KindAttribute, "C"))
	require.Equal(t, "Z", p.Original(KindAttribute, "B"))
	require.Equal(t, "Q", p.Original(KindAttribute, "Q"))
}

func TestANilPatchChangesNothing(t *testing.T) {
	var p *Patch
	e := &everything().Entities[1]
	require.True(t, p.Entity(e, nil))
	require.True(t, p.Modifier(&e.Modifiers[0]))
	require.Equal(t, &everything().Entities[1], e)
	require.Equal(t, "A.b false", resolved(p.Resolve(KindAttribute, "A.b")))
	require.Equal(t, "A", p.Original(KindAttribute, "A"))
}

func TestUnusableRenamesAreReportedOnce(t *testing.T) {
	_, problems := NewPatch(Renamed{
		Attributes: names{"A": "B", "B": "C", "C": "B", "D": "C", "E": " "},
		Effects:    names{"wet": "damp"},
		Params:     map[string]names{"damp": {"x": "x"}},
	}, Retired{Effects: []string{"wet"}})
	var got []string
	for _, problem := range problems {
		got = append(got, fmt.Sprint(problem.Path, " ", problem.Err))
	}
	require.Equal(t, []string{
		"[renamed attributes E] a rename needs both names; to drop one, list it under retired",
		"[renamed attributes B] the renames go in a circle: B → C → B",
		"[renamed effects wet] effect wet is both renamed and retired",
		"[renamed params damp x] the renames go in a circle: x → x",
	}, got)
}

func TestOnlyTheReferencesOfAFormulaAreRenamed(t *testing.T) {
	p := newPatch(t, Renamed{
		Attributes: names{"A": "B", "e5": "B", "not": "B", "a b": "B", "C": "c d", "D": "or", "B.old": "B.added"},
		Effects:    names{"wet": "soaked"},
		Abilities:  names{"A": "bash"},
	}, Retired{Attributes: []string{"Luck"}})
	p.IsPart = func(name string) bool { return name == "B.added" }
	for text, want := range map[string]string{
		"A( A{A|*} @ A ,$A)+base(A@A)":        "A( B{A|*} @ A ,$A)+base(B@A)",
		"1e5 + 1.e5 * e5 + AA + Luck":         "1e5 + 1.e5 * B + AA + Luck",
		"not `not` and not`a b`or C/D":        "not B and not B or `c d`/`or`",
		"stacks(wet@A) + remaining (A) + wet": "stacks(soaked@A) + remaining (bash) + wet",
		"max(A@P) + count(@A) + stacks(C)":    "max(B@P) + count(@A) + stacks(C)",
		"A.added + A.old + A.other":           "B.added + B.added + A.other",
	} {
		require.Equal(t, want, p.Formula(text))
	}
	p.IsFunction = func(name string) bool { return name == "stacks" }
	require.Equal(t, "stacks(B + wet)", p.Formula("stacks(A + wet)"))
}

func TestAPatchReachesEveryNameOfAnEntity(t *testing.T) {
	p := newPatch(t, Renamed{
		Attributes: names{"Health": "Life", "Str": "Might", "Damage": "Harm", "Harm.added": "Harm.flat", "added": "extra"},
		Templates:  names{"hero": "knight"},
		Abilities:  names{"bash": "slam"},
		Params:     map[string]names{"slam": {"power": "force"}},
	}, Retired{Effects: []string{"mark"}})
	e := &everything().Entities[1]
	e.Attributes = append(e.Attributes, Attribute{Name: "Damage.added"})
	e.Streams = []Stream{{Kind: "effect", Name: "mark"}, {Kind: "template", Name: "hero", Part: "after use bash 0", Key: 5}}
	shared := e.Attributes[1].Definition
	notes := map[Note]bool{}
	require.True(t, p.Entity(e, func(n Note) { notes[n] = true }))

	want := &everything().Entities[1]
	require.Equal(t, want.Attributes[1].Definition, shared)
	want.Template, want.Triggers[0].Template = "knight", "knight"
	want.Attributes = append(want.Attributes, Attribute{Name: "Harm.flat"})
	life, harm, slam := &want.Attributes[0], &want.Attributes[1], &want.Effects[1]
	life.Name, life.Hidden[0].Attribute = "Life", "Life"
	harm.Name, harm.Definition.Formula, harm.Definition.Parts[0].Name, harm.Definition.Max.Text = "Harm", "flat", "flat", "Might * 2"
	want.Modifiers[0].Attribute, want.Modifiers[0].When = "Harm", "Life < 5"
	slam.Name, slam.Params[0].Name, slam.Snapshots[0].Name, slam.Triggers[0].What = "slam", "force", "Might", "Life < 1"
	want.Effects = want.Effects[1:]
	want.Streams = []Stream{{Kind: "template", Name: "knight", Part: "after use slam 0", Key: 5}}
	require.Equal(t, want, e)
	require.Equal(t, map[Note]bool{
		{FateRenamed, "template", "hero", "knight"}:             true,
		{FateRenamed, "attribute", "Health", "Life"}:            true,
		{FateRenamed, "attribute", "Str", "Might"}:              true,
		{FateRenamed, "attribute", "Damage", "Harm"}:            true,
		{FateRenamed, "attribute", "Damage.added", "Harm.flat"}: true,
		{FateRenamed, "ability", "bash", "slam"}:                true,
		{FateRenamed, "parameter", "bash.power", "slam.force"}:  true,
		{FateDropped, "effect", "mark", ""}:                     true,
	}, notes)
}

func TestTheNewestNameWins(t *testing.T) {
	p := newPatch(t, Renamed{Attributes: names{"A": "B", "B": "C", "X": "Y"}, Effects: names{"wet": "soaked"}},
		Retired{Attributes: []string{"Luck"}, Templates: []string{"bat"}})
	o := Owner{Bases: []Base{{"A", 1, ""}, {"B", 2, WrittenBase}, {"Luck", 3, ""}, {"X", 4, ""}, {"Y", 5, OffsetBase}}}
	var notes []Note
	p.Owner(&o, func(n Note) { notes = append(notes, n) })
	require.Equal(t, []Base{{"C", 2, WrittenBase}, {"Y", 5, OffsetBase}}, o.Bases)
	require.Equal(t, []Note{
		{FateSuperseded, "attribute", "A", "C"}, {FateRenamed, "attribute", "B", "C"},
		{FateDropped, "attribute", "Luck", ""}, {FateSuperseded, "attribute", "X", "Y"},
	}, notes)

	e := Entity{Effects: []Effect{{Name: "wet", Order: 1}, {Name: "wet", Order: 2}}, Modifiers: []Modifier{{Attribute: "Luck"}}}
	require.True(t, p.Entity(&e, nil))
	require.Equal(t, []Effect{{Name: "soaked", Order: 1}, {Name: "soaked", Order: 2}}, e.Effects)
	require.Empty(t, e.Modifiers)
	require.False(t, p.Entity(&Entity{Template: "bat"}, nil))
}
