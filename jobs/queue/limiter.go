package queue

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// book keeps one number for each limit: the next free turn, in microseconds on Redis's own clock.
// It books a turn where the usual limiters only say when to ask again, so each use
// costs one call however many wait, and workers alternate instead of racing.
var book = redis.NewScript(`
local gap, catch_up = tonumber(ARGV[1]), tonumber(ARGV[2])
local time = redis.call("TIME")
local now = time[1] * 1000000 + time[2]
local turn = math.max(tonumber(redis.call("GET", KEYS[1]) or 0), now - catch_up)
local keep = math.ceil((turn + gap - now) / 1000) + 1000
redis.call("SET", KEYS[1], string.format("%.0f", turn + gap), "PX", string.format("%.0f", keep))
return math.max(turn - now, 0)
`)

// Book implements connect.Limiter.
func (a *Asynq) Book(ctx context.Context, key string, gap, catchUp time.Duration) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, sendTime)
	defer cancel()
	wait, err := book.Run(ctx, a.redis, []string{"baton:rate:" + key}, gap.Microseconds()+1, catchUp.Microseconds()).Int64()
	return time.Duration(wait) * time.Microsecond, unavailable(err)
}
