package api

import (
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/jobs/control"
	"github.com/baton/baton/processes/definition"
)

const problemType = "application/problem+json"

// Problem is an error as RFC 9457 has it.
type Problem struct {
	Title  string    `json:"title"`
	Status int       `json:"status"`
	Detail string    `json:"detail"`
	Errors []Mistake `json:"errors,omitempty" doc:"Each mistake in the request"`
	Job    *Job      `json:"job,omitempty" doc:"The job of the cycle that the process has already"`
	cause  error
}

// Mistake is one thing wrong with a request.
type Mistake struct {
	Message  string `json:"message"`
	Location string `json:"location,omitempty" doc:"The part of the request, such as query.limit"`
	Line     int    `json:"line,omitempty" doc:"The line of a process file, from 1"`
	Column   int    `json:"column,omitempty"`
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (*Problem) ContentType(string) string { return problemType }

func newProblem(status int, detail string) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Detail: detail}
}

func problemOf(err error) *Problem {
	problem := newProblem(auth.StatusOf(err), auth.MessageOf(err))
	problem.cause = err
	if exists, ok := errors.AsType[*control.CycleExists](err); ok {
		problem.Job = new(JobOf(exists.Job))
	}
	if found, ok := errors.AsType[definition.Problems](err); ok {
		for _, p := range found {
			problem.Errors = append(problem.Errors, Mistake{Message: p.Message, Line: p.Line, Column: p.Column})
		}
	}
	return problem
}

// Refuse ends a request with an error, as a problem.
func Refuse(c *gin.Context, err error) {
	_ = c.Error(err)
	problemOf(err).write(c)
}

func (p *Problem) write(c *gin.Context) {
	if p.Status == http.StatusUnauthorized {
		c.Header("WWW-Authenticate", "Bearer")
	}
	c.Header("Content-Type", problemType)
	c.AbortWithStatusJSON(p.Status, p)
}

// wordProblem sees each body on its way out. It hands a problem's cause to the
// server's log, and makes a Problem of a refusal by huma itself.
func wordProblem(ctx huma.Context, _ string, body any) (any, error) {
	switch problem := body.(type) {
	case *Problem:
		_ = humagin.Unwrap(ctx).Error(problem.cause)
	case *huma.ErrorModel:
		if problem.Status == http.StatusRequestEntityTooLarge {
			return problemOf(&http.MaxBytesError{Limit: ctx.Operation().MaxBodyBytes}), nil
		}
		return fromHuma(problem), nil
	}
	return body, nil
}

// fromHuma names the causes in the detail, and does not send the request's values back.
func fromHuma(refusal *huma.ErrorModel) *Problem {
	problem := newProblem(unprocessable(refusal.Status), refusal.Detail)
	var causes []string
	for _, e := range refusal.Errors {
		problem.Errors = append(problem.Errors, Mistake{Message: e.Message, Location: e.Location})
		causes = append(causes, strings.TrimPrefix(e.Location+": "+e.Message, ": "))
	}
	if len(causes) > 0 {
		problem.Detail = strings.Join(causes, "; ")
	}
	return problem
}

func unprocessable(status int) int {
	if status == http.StatusBadRequest {
		return http.StatusUnprocessableEntity
	}
	return status
}

type humaContext = huma.Context

// invalidIs422 gives all invalid input one status: huma answers 400 to a missing body.
type invalidIs422 struct{ humaContext }

func (c invalidIs422) SetStatus(status int) { c.humaContext.SetStatus(unprocessable(status)) }

func (c invalidIs422) Unwrap() huma.Context { return c.humaContext }
