package inspector

import (
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// The most that a frame lists of one entity.
const (
	maxAttributes = 500
	maxEffects    = 100
	maxAbilities  = 100
	maxTriggers   = 100
	maxAliases    = 50
	maxSources    = 12
	maxComplaints = 64
)

// allTags is how the page writes [tags.All]. No tag can have this name.
const allTags = "*"

// A frame is all that the page shows, as it stood at the end of one Update.
type frame struct {
	// Session changes when all ids stop meaning anything.
	Session    string      `json:"session"`
	Writable   bool        `json:"writable"`
	Pausable   bool        `json:"pausable"`
	Paused     bool        `json:"paused"`
	Time       float64     `json:"time"` // the engine's, in seconds
	Tags       []string    `json:"tags"`
	Clocks     []string    `json:"clocks"`
	Script     *Progress   `json:"script"`
	Notices    []Notice    `json:"notices"`
	FreshStart *freshStart `json:"freshStart"`
	// Query is the tags that were asked for, less those that do not exist. QueryError tells of those.
	Query      string `json:"query"`
	QueryError string `json:"queryError,omitempty"`
	// Entity is nil if none was asked for, or it is not alive.
	Entity    *entity    `json:"entity"`
	Breakdown *breakdown `json:"breakdown"`
	Log       *logPage   `json:"log"`
	Members   []member   `json:"members"`
}

type entity struct {
	ref
	Text           string      `json:"text,omitempty"`
	Attributes     []attribute `json:"attributes"`
	MoreAttributes int         `json:"moreAttributes"`
	Effects        []effect    `json:"effects"`
	MoreEffects    int         `json:"moreEffects"`
	Aliases        []link      `json:"aliases"`
	MoreAliases    int         `json:"moreAliases"`
	Abilities      []ability   `json:"abilities"`
	MoreAbilities  int         `json:"moreAbilities"`
	Triggers       []trigger   `json:"triggers"`
	MoreTriggers   int         `json:"moreTriggers"`
}

type attribute struct {
	Name  string   `json:"name"`
	Value float64  `json:"value"`
	Base  float64  `json:"base"`
	Min   *float64 `json:"min,omitempty"`
	Max   *float64 `json:"max,omitempty"`
	// NoBase tells a missing base from one of 0.
	NoBase bool `json:"noBase,omitempty"`
	// Added is set if it had no base before the page gave it one.
	Added bool `json:"added,omitempty"`
}

type effect struct {
	// Instance tells it from others of its name, for as long as it runs.
	Instance string `json:"instance"`
	// Ability is set for an ability's wait or cast.
	Ability   string             `json:"ability,omitempty"`
	Rate      float64            `json:"rate"`
	Name      string             `json:"name"`
	Text      string             `json:"text,omitempty"`
	Stacks    int                `json:"stacks"`
	Outranked bool               `json:"outranked"`
	Endless   bool               `json:"endless"`
	Left      float64            `json:"left"` // in seconds, or in steps of Clock
	Clock     string             `json:"clock"`
	Params    map[string]float64 `json:"params"`
	Roles     []link             `json:"roles"`
}

// A link is an alias or a role.
type link struct {
	Name    string `json:"name"`
	Sources []ref  `json:"sources"`
	More    int    `json:"more"`
}

// A question is what the page asks a frame for.
type question struct {
	// entity is an id. If that is not alive, owner finds whoever has the owner id now.
	entity, owner   string
	attribute, tags string
	// log, if present, starts the entity's log. It is the number of the last record that the page has.
	log []string
	// arguments are those of each ability's Readiness.
	arguments
}

func (in *Inspector) serveFrame(w http.ResponseWriter, r *http.Request) error {
	q, err := parseQuestion(r.URL.Query())
	if err != nil {
		return err
	}
	return consult(in, w, r, func() (frame, error) { return in.frame(q) })
}

func parseQuestion(values url.Values) (question, error) {
	q := question{entity: values.Get("entity"), owner: values.Get("owner"), attribute: values.Get("attribute"), tags: values.Get("tags"), log: values["log"]}
	if text := values.Get("arguments"); text != "" {
		return q, decode(strings.NewReader(text), &q.arguments)
	}
	return q, nil
}

func (in *Inspector) frame(q question) (frame, error) {
	e := in.engine
	f := frame{
		Session: in.ids.session, Writable: in.writable,
		Pausable: in.writable && in.pace.obeyed, Paused: in.pace.paused, Time: e.Now().Seconds(),
		Tags: e.Tags().Names(), Clocks: in.rules().clocks, Notices: in.notices, FreshStart: in.edits.dropped,
	}
	in.seen = true
	if in.script != nil {
		progress := in.script.Progress()
		f.Script = &progress
	}
	f.Query, f.QueryError = in.knownTags(q.tags)
	query, err := in.query(f.Query)
	if err != nil {
		return f, err
	}
	a := in.ids.entity(q.entity)
	if heir, ok := e.ByOwner(q.owner); ok && !a.Alive() {
		a = heir
	}
	if len(q.log) > 0 {
		f.Log = in.readLog(a, q.log[0])
	}
	if a.Alive() {
		f.Entity = in.describe(a, query)
		f.Entity.Abilities, f.Entity.MoreAbilities = in.abilities(a, query, q.arguments)
		f.Entity.Triggers, f.Entity.MoreTriggers = triggers(a)
	}
	if id, ok := e.FindID(q.attribute); ok && a.Has(id) {
		f.Breakdown = in.breakdown(a, id, query)
	}
	f.Members = in.members(&f)
	return f, nil
}

// query reads tags as the page writes them.
func (in *Inspector) query(text string) (tags.Mask, error) {
	if text == allTags {
		return tags.All, nil
	}
	query, err := in.engine.Tags().Parse(text)
	if err != nil {
		return 0, refusal{http.StatusBadRequest, err.Error()}
	}
	return query, nil
}

// knownTags keeps the tags of a query that exist, and says what is wrong with the others.
func (in *Inspector) knownTags(text string) (known, complaint string) {
	if text == allTags {
		return text, ""
	}
	var names, complaints []string
	for name := range strings.SplitSeq(text, "|") {
		_, err := in.engine.Tags().Parse(name)
		if err != nil {
			complaints = append(complaints, err.Error())
		} else if strings.TrimSpace(name) != "" {
			names = append(names, name)
		}
		if len(complaints) == maxComplaints {
			break
		}
	}
	return strings.Join(names, "|"), strings.Join(complaints, "; ")
}

// queryText is the inverse of query.
func (in *Inspector) queryText(query tags.Mask) string {
	if query == tags.All {
		return allTags
	}
	return in.engine.Tags().Format(query)
}

func (in *Inspector) describe(a gauge.Attributes, query tags.Mask) *entity {
	e, view := in.engine, in.engine.View()
	out := &entity{ref: in.ids.ref(a)}
	if a.Template() != nil {
		out.Text = textOf(a, a.Template(), gauge.Under(query))
	}
	var names, aliases []string
	var effects []gauge.EffectInfo
	names, out.MoreAttributes = capped(a.Names(), maxAttributes)
	effects, out.MoreEffects = capped(a.Effects(), maxEffects)
	aliases, out.MoreAliases = capped(a.Aliases(), maxAliases)
	for _, name := range names {
		id, _ := e.FindID(name)
		lowest, highest := a.Bounds(id)
		base := view.Base(a, id)
		out.Attributes = append(out.Attributes, attribute{
			Name: name, Value: view.Query(a, id, query), Base: base, Min: bound(lowest), Max: bound(highest),
			NoBase: base == 0 && !MakeupOf(a, id).Base, Added: in.edits.added(a, name),
		})
	}
	for _, info := range effects {
		out.Effects = append(out.Effects, in.effect(a, info))
	}
	for _, name := range aliases {
		id, _ := e.FindID(name)
		out.Aliases = append(out.Aliases, in.link(name, a.Sources(id)...))
	}
	return out
}

// textOf returns a rule's text with an entity's numbers in it, or else why that cannot be had.
func textOf(a gauge.Attributes, rule gauge.Described, args ...gauge.Arg) string {
	text, err := a.Describe(rule, args...)
	if err != nil {
		return err.Error()
	}
	return text
}

// A Makeup says what an attribute starts from. With both, the base is an offset.
type Makeup struct{ Base, Formula bool }

// MakeupOf reads an attribute's makeup off its breakdown.
func MakeupOf(a gauge.Attributes, id gauge.ID) (m Makeup) {
	x := a.Explain(id, 0, 0)
	for _, s := range slices.Concat(x.Steps, x.LeftOut) {
		m.Base = m.Base || s.Text == "base"
		m.Formula = m.Formula || s.Source == "formula"
	}
	return m
}

// bound returns nil where there is none.
func bound(x float64) *float64 {
	if math.Abs(x) == math.MaxFloat64 {
		return nil
	}
	return &x
}

func (in *Inspector) effect(a gauge.Attributes, info gauge.EffectInfo) effect {
	out := effect{
		Name: info.Name, Stacks: info.Stacks, Outranked: info.Outranked, Endless: info.Endless,
		Left: info.Left.Seconds(), Clock: info.Clock, Params: info.Params, Rate: info.Rate, Instance: in.ids.instance(info.Instance),
	}
	if info.Ability != nil {
		out.Ability = info.Ability.Name()
	} else {
		out.Text = textOf(a, info.Instance)
	}
	if info.Clock != "" {
		out.Left = float64(info.StepsLeft)
	}
	for _, name := range slices.Sorted(maps.Keys(info.Roles)) {
		out.Roles = append(out.Roles, in.link(name, info.Roles[name]))
	}
	return out
}

func (in *Inspector) link(name string, sources ...gauge.Attributes) link {
	out := link{Name: name}
	sources, out.More = capped(sources, maxSources)
	for _, source := range sources {
		out.Sources = append(out.Sources, in.ids.ref(source))
	}
	return out
}
