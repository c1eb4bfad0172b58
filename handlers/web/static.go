package web

import (
	"bytes"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
)

// static lets browsers keep a file for good. During an upgrade, another server's page may ask for its own stamp, which must not be kept with these files.
func (s *site) static(c *gin.Context) {
	content, ok := s.views.Static[c.Param("name")]
	if !ok {
		c.Status(http.StatusNotFound)
		return
	}
	if c.Param("stamp") == s.views.Stamp {
		c.Header("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(c.Writer, c.Request, c.Param("name"), time.Time{}, bytes.NewReader(content))
}
