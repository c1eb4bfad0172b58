package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/baton/baton/views"
)

const flashCookie = "baton_flash"

// redirect ends an action by sending the browser to a page of ours, which shows the flash.
func (v *visit) redirect(to string, flash views.Flash) error {
	if flash != "" {
		setFlash(v.gin, flash, 60)
	}
	v.gin.Header("Location", to)
	if v.gin.GetHeader(scriptHeader) == "" {
		v.gin.Status(http.StatusSeeOther)
	} else {
		// A script's fetch would follow a 303 itself, unseen.
		v.gin.Status(http.StatusNoContent)
	}
	return nil
}

// localPath returns an address if it is a path on this site, and Overview's otherwise.
// Browsers read a backslash as a slash, and drop the tabs and line breaks that Parse refuses.
func localPath(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") ||
		strings.Contains(parsed.Path, `\`) || strings.Contains(parsed.Path, "//") {
		return "/"
	}
	return address
}

func setFlash(c *gin.Context, flash views.Flash, seconds int) {
	http.SetCookie(c.Writer, &http.Cookie{
		Name: flashCookie, Value: string(flash), Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}

// takeFlash gives a waiting flash to the next page that a person opens.
func takeFlash(c *gin.Context) views.Flash {
	name, _ := c.Cookie(flashCookie)
	if name == "" || c.Request.Method != http.MethodGet || c.GetHeader(scriptHeader) != "" {
		return ""
	}
	setFlash(c, "", -1)
	return views.Flash(name)
}
