package compile

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/tags"
)

// A Catalog is everything that is rule rather than state. Checkpoints do not
// copy it, and an engine shares it with its sandboxes.
type Catalog struct {
	Tags *tags.Registry
	Env  *expr.Env

	Templates map[string]*Template
	Instants  map[string]*Instant
	Effects   map[string]*Effect
	Abilities map[string]*Ability
	// Groups has the weights of each group that is declared.
	Groups  map[ID]*[]float64
	Patches Patches

	// Bare is the template of entities without one, and Plain the definition of an attribute that nothing defines.
	Bare  *Template
	Plain *Definition
	// Target is the name of the role that a trigger gives to the entity of its run.
	Target ID

	// Edition counts the loads that have replaced a rule, and TemplateEdition those that may have replaced a template.
	Edition, TemplateEdition uint64
	// HasPriorities is set once some trigger has one, so that other games need not sort.
	HasPriorities bool

	names     *nameTable
	constants constantTable
	// loads counts all loads.
	loads uint64
	// keptOff has each name or label that some effect or template has given immunity to.
	keptOff  nameSet
	curves   map[string]spec.Curve
	lookups  map[string]spec.Lookup
	tagSpecs map[string]spec.Tag
	former   formerRules
	// listeners has, for each event, who may have a trigger on it.
	listeners map[ListKey]*Hook
	// classes are the different ways in which the templates pass queries on.
	classes []*followClass

	reducers     map[string]func([]float64) float64
	functions    map[string]*Function
	triggerFuncs map[string]*TriggerFunc
	// callable has the names of curves, lookups and Go functions.
	callable map[string]bool

	// defined has the names that some load has defined.
	defined  nameSet
	surveyed atomic.Pointer[survey]

	// Sandboxes may add to these side by side.
	requirements        requirementTable
	streams             streamTable
	schemas             schemaTable
	sites, rolls, calls atomic.Int64
}

// A Compiler is one engine's or sandbox's way into the catalog, with caches of its own.
type Compiler struct {
	*Catalog
	Widening Widening

	sandboxed bool
	caches
	rolledTexts cache[rolledText, string]
	tagTexts    cache[tags.Mask, string]
	// staged is the rule set being compiled, whose rules may name each other.
	staged *Staging
}

// caches hold what has been compiled lately, for reuse. It all depends on the tags and curves.
type caches struct {
	formulas    cache[string, *Formula]
	blanks      cache[calc.Blank, *Formula]
	definitions cache[definitionKey, *Definition]
	texts       cache[textKey, *Text]
}

// A cache is bounded, since a game may make up formulas as it runs. It starts over when it is full.
type cache[K comparable, V any] map[K]V

const cacheSize = 1024

func (c *cache[K, V]) put(k K, v V) {
	if *c == nil || len(*c) >= cacheSize {
		*c = cache[K, V]{}
	}
	(*c)[k] = v
}

// New returns a compiler with an empty catalog.
func New() Compiler {
	c := &Catalog{
		Tags:         &tags.Registry{},
		Templates:    map[string]*Template{},
		Instants:     map[string]*Instant{},
		Effects:      map[string]*Effect{},
		Abilities:    map[string]*Ability{},
		Groups:       map[ID]*[]float64{},
		Plain:        newDefinition(),
		names:        newNameTable(),
		curves:       map[string]spec.Curve{},
		lookups:      map[string]spec.Lookup{},
		tagSpecs:     map[string]spec.Tag{},
		listeners:    map[ListKey]*Hook{},
		reducers:     map[string]func([]float64) float64{},
		functions:    map[string]*Function{},
		triggerFuncs: map[string]*TriggerFunc{},
		callable:     map[string]bool{},
	}
	c.Env = expr.NewEnv(c.Tags)
	c.Bare = &Template{catalog: c}
	c.Bare.layer = &layer{template: c.Bare}
	return Compiler{Catalog: c}
}

// ForSandbox returns a compiler that shares the catalog, and may run beside others of its kind.
func (c *Compiler) ForSandbox() Compiler {
	return Compiler{Catalog: c.Catalog, sandboxed: true, Widening: c.Widening.borrow()}
}

// DropCaches forgets what was compiled lately, since a load may have changed its meaning.
func (c *Compiler) DropCaches() { c.caches = caches{} }

// FormatTags is Tags.Format without the allocation.
func (c *Compiler) FormatTags(mask tags.Mask) string {
	if mask == 0 {
		return ""
	}
	text, known := c.tagTexts[mask]
	if known {
		return text
	}
	text = c.Tags.Format(mask)
	// If names cannot say the mask yet, a later tag could change its text.
	named, err := c.Tags.Parse(text)
	if err == nil && named == mask {
		c.tagTexts.put(mask, text)
	}
	return text
}

// Rules returns all the rules that are loaded, each kind sorted by name, and tags in the order they were defined.
func (c *Catalog) Rules() spec.Rules {
	rules := spec.Rules{Renamed: c.Patches.renamed, Retired: c.Patches.retired}
	for _, name := range c.Tags.Names() {
		rules.Tags = append(rules.Tags, spec.Tag{Name: name, Implies: c.impliedTags(name)})
	}
	rules.Curves = byName(c.curves, func(curve spec.Curve) spec.Curve { return curve })
	rules.Lookups = byName(c.lookups, func(lookup spec.Lookup) spec.Lookup { return lookup })
	rules.Enums = byName(c.constants.enums, func(enum spec.Enum) spec.Enum { return enum })
	rules.Constants = byName(c.constants.specs, func(constant spec.Constant) spec.Constant { return constant })
	rules.Templates = byName(c.Templates, func(t *Template) spec.TemplateSpec { return t.spec })
	rules.Instants = byName(c.Instants, func(in *Instant) spec.InstantSpec { return in.rule.Spec })
	rules.Effects = byName(c.Effects, func(fx *Effect) spec.EffectSpec { return *fx.rule.written })
	rules.Abilities = byName(c.Abilities, func(ab *Ability) spec.AbilitySpec { return *ab.rule.written })
	for _, id := range slices.SortedFunc(maps.Keys(c.Groups), c.CompareNames) {
		rules.Groups = append(rules.Groups, spec.Group{Name: c.Name(id), Weights: *c.Groups[id]})
	}
	return rules
}

func byName[Rule, Spec any](loaded map[string]Rule, specOf func(Rule) Spec) (specs []Spec) {
	for _, name := range sortedKeys(loaded) {
		specs = append(specs, specOf(loaded[name]))
	}
	return specs
}

// IsKeptOff reports whether any effect or template may give immunity to a name or label.
func (c *Catalog) IsKeptOff(name ID) bool { return c.keptOff.has(name) }

// HasImmunities reports whether that is so for any name.
func (c *Catalog) HasImmunities() bool { return len(c.keptOff) > 0 }
