package web

import (
	"net/http"

	"github.com/gin-gonic/gin"
)

func (s *site) static(c *gin.Context) {
	// During an upgrade another server's page may ask for its own stamp, which must not be kept with these files.
	caching := "no-store"
	if c.Param("stamp") == s.views.Stamp {
		caching = "public, max-age=31536000, immutable"
	}
	c.Header("Cache-Control", caching)
	http.ServeFileFS(c.Writer, c.Request, s.views.Static, c.Param("name"))
}
