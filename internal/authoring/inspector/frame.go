package inspector

import (
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// The most that a frame lists of one entity.
const (
	maxAttributes = 500
	maxEffects    = 100
	maxAliases    = 50
	maxSources    = 12
)

// allTags is how the page writes [tags.All]. No tag can have this name.
const allTags = "*"

// A frame is all that the page shows, as it stood at the end of one Update.
type frame struct {
	// Session changes when all ids stop meaning anything.
	Session     string   `json:"session"`
	Writable    bool     `json:"writable"`
	Restartable bool     `json:"restartable"`
	Tags        []string `json:"tags"`
	Notices     []Notice `json:"notices"`
	// Entity is nil if none was asked for, or it is not alive.
	Entity    *entity    `json:"entity"`
	Breakdown *breakdown `json:"breakdown"`
}

type entity struct {
	ref
	Attributes     []attribute `json:"attributes"`
	MoreAttributes int         `json:"moreAttributes"`
	Effects        []effect    `json:"effects"`
	MoreEffects    int         `json:"moreEffects"`
	Aliases        []link      `json:"aliases"`
	MoreAliases    int         `json:"moreAliases"`
}

type attribute struct {
	Name  string   `json:"name"`
	Value float64  `json:"value"`
	Base  float64  `json:"base"`
	Min   *float64 `json:"min,omitempty"`
	Max   *float64 `json:"max,omitempty"`
}

type effect struct {
	Name      string             `json:"name"`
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

func (in *Inspector) serveFrame(w http.ResponseWriter, r *http.Request) error {
	var f frame
	question := r.URL.Query()
	if err := in.queue.do(r.Context(), func() (err error) {
		f, err = in.frame(question)
		return err
	}); err != nil {
		return err
	}
	return reply(w, f)
}

// frame reads the entity with an id or, for a bookmark, with an owner id.
func (in *Inspector) frame(question url.Values) (frame, error) {
	e := in.engine
	f := frame{
		Session: in.ids.session, Writable: in.writable, Restartable: in.writable && in.restart != nil,
		Tags: e.Tags().Names(), Notices: in.notices,
	}
	query := tags.All
	if text := question.Get("tags"); text != allTags {
		var err error
		if query, err = e.Tags().Parse(text); err != nil {
			return f, refusal{http.StatusBadRequest, err.Error()}
		}
	}
	a := in.ids.entity(question.Get("entity"))
	if question.Get("entity") == "" {
		a, _ = e.ByOwner(question.Get("owner"))
	}
	if !a.Alive() {
		return f, nil
	}
	f.Entity = in.describe(a, query)
	if id, ok := e.FindID(question.Get("attribute")); ok && a.Has(id) {
		f.Breakdown = in.breakdown(a, id, query)
	}
	return f, nil
}

func (in *Inspector) describe(a gauge.Attributes, query tags.Mask) *entity {
	e, view := in.engine, in.engine.View()
	out := &entity{ref: in.ids.ref(a)}
	var names, aliases []string
	var effects []gauge.EffectInfo
	names, out.MoreAttributes = capped(a.Names(), maxAttributes)
	effects, out.MoreEffects = capped(a.Effects(), maxEffects)
	aliases, out.MoreAliases = capped(a.Aliases(), maxAliases)
	for _, name := range names {
		id, _ := e.FindID(name)
		lowest, highest := a.Bounds(id)
		out.Attributes = append(out.Attributes, attribute{name, view.Query(a, id, query), view.Base(a, id), bound(lowest), bound(highest)})
	}
	for _, info := range effects {
		out.Effects = append(out.Effects, in.effect(info))
	}
	for _, name := range aliases {
		id, _ := e.FindID(name)
		out.Aliases = append(out.Aliases, in.link(name, a.Sources(id)...))
	}
	return out
}

// bound returns nil where there is none.
func bound(x float64) *float64 {
	if math.Abs(x) == math.MaxFloat64 {
		return nil
	}
	return &x
}

func (in *Inspector) effect(info gauge.EffectInfo) effect {
	out := effect{
		Name: info.Name, Stacks: info.Stacks, Outranked: info.Outranked, Endless: info.Endless,
		Left: info.Left.Seconds(), Clock: info.Clock, Params: info.Params,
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
