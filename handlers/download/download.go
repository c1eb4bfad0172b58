// Package download sends files that are written as they go.
package download

import (
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
)

// Send answers with what write writes. An error that comes before the first byte is returned, to be shown in place of
// the file. A later one breaks the connection, so that part of a file cannot pass for the whole.
func Send(c *gin.Context, name, contentType string, write func(io.Writer) error) error {
	header := c.Writer.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	err := write(c.Writer)
	if err == nil {
		return nil
	}
	if !c.Writer.Written() {
		header.Del("Content-Type")
		header.Del("Content-Disposition")
		return err
	}
	_ = c.Error(err)
	_ = http.NewResponseController(c.Writer).SetWriteDeadline(time.Unix(1, 0))
	return nil
}
