package notation

import (
	"math"
	"strings"
	"time"
)

// parseDuration is [time.ParseDuration] with a leading number of days, as in 2d or 1d12h.
func parseDuration(text string) (time.Duration, error) {
	days, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		return time.ParseDuration(text)
	}
	if !digitsAnd(days, ".") || strings.ContainsAny(rest, "+-") {
		return 0, notDuration(text)
	}
	hours, err := time.ParseDuration(days + "h")
	if err != nil {
		return 0, err
	}
	var more time.Duration
	if rest != "" {
		more, err = time.ParseDuration(rest)
	}
	if err != nil || hours.Abs() > (math.MaxInt64-more)/24 {
		return 0, notDuration(text)
	}
	if strings.HasPrefix(days, "-") {
		more = -more
	}
	return 24*hours + more, nil
}
