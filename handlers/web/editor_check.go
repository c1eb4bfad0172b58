package web

import (
	"errors"
	"net/http"

	"github.com/baton/baton/handlers/auth"
	"github.com/baton/baton/processes/definition"
)

// checkProcess tells the editor what is wrong with the text as it is typed.
func checkProcess(v *visit) error {
	type problem struct {
		Line    int    `json:"line"`
		Column  int    `json:"column"`
		Message string `json:"message"`
	}
	found := []problem{}
	_, err := definition.Parse([]byte(v.text("source")))
	if problems, ok := errors.AsType[definition.Problems](err); ok {
		for _, p := range problems {
			found = append(found, problem{p.Line, p.Column, p.Message})
		}
	} else if err != nil {
		found = append(found, problem{Message: auth.MessageOf(err)})
	}
	v.gin.JSON(http.StatusOK, found)
	return nil
}
