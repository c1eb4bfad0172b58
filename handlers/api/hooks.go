package api

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/handlers/bodylimit"
	"github.com/baton/baton/jobs/triggers"
	"github.com/baton/baton/models/fault"
)

// retrySeconds is when a sender should come back while the store is away.
const retrySeconds = "10"

// RegisterHooks gives a router over to the webhooks' URLs, which are their own credentials.
func RegisterHooks(router *gin.Engine, hooks *triggers.Triggers) {
	router.HandleMethodNotAllowed = true
	router.NoMethod(func(c *gin.Context) { newProblem(http.StatusMethodNotAllowed, "a webhook takes POST").write(c) })
	router.POST(triggers.HookPath+"*token", func(c *gin.Context) {
		job, err := hooks.Receive(c.Request.Context(), strings.Trim(c.Param("token"), "/"), c.Request.Header, func() ([]byte, error) { return hookBody(c) })
		if err == nil {
			c.JSON(http.StatusAccepted, JobOf(job))
			return
		}
		if fault.CodeOf(err) == fault.Unavailable {
			c.Header("Retry-After", retrySeconds)
		}
		if errors.Is(err, errCutShort) {
			newProblem(http.StatusRequestTimeout, err.Error()).write(c)
			return
		}
		Refuse(c, err)
	})
}

// errCutShort is answered with 408: unlike a wrong body, this one is worth sending again.
var errCutShort = fault.Errorf(fault.Invalid, "the body did not arrive whole within a minute; send it again")

func hookBody(c *gin.Context) (body []byte, err error) {
	if err = bodylimit.Apply(c.Writer, c.Request, bodylimit.Default); err == nil {
		deadlines := http.NewResponseController(c.Writer)
		_ = deadlines.SetReadDeadline(time.Now().Add(bodyTime)) // only a test's recorder has none
		if body, err = io.ReadAll(c.Request.Body); err == nil {
			_ = deadlines.SetReadDeadline(time.Time{})
			return body, nil
		}
	}
	if auth.StatusOf(err) == http.StatusRequestEntityTooLarge {
		return nil, fault.Errorf(fault.Invalid, "%s%.0w", auth.MessageOf(err), err) // wrapped for its status, without its words
	}
	return nil, errCutShort
}
