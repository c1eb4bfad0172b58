package main

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
)

const fitsTheScreen = `innerWidth === 390 && document.documentElement.scrollWidth <= innerWidth`

func TestBrowserAddsTestsAndDeletesAConnectionOnANarrowScreen(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("X-Key"); key != "plum-4471" {
			http.Error(w, `{"message": "`+key+` has expired"}`, http.StatusUnauthorized)
		}
	}))
	defer api.Close()
	// Chromium logs the refused form as an error.
	_, b := setUp(t, nil, "status of 422")
	b.do("narrowing the window", chromedp.EmulateViewport(390, 844))
	b.click(`.sidebar nav a[href="/connections"]`)
	b.click(".empty a.button")
	b.fill("[name=name]", "erp")
	b.fill("[name=base_url]", api.URL)
	b.await(`!document.querySelector("[name='auth.value']").checkVisibility()`)
	b.run(`document.querySelector("[name='auth.type']").value = "header"`)
	b.fill("[name='auth.name']", "X-Key")
	b.fill("[name='auth.value']", "pear-1200")
	b.fill("[name=rate_limit]", "often")
	b.click("#connection button.primary")
	b.see("#refusal", "10/s")
	b.await(fitsTheScreen + ` && document.querySelector("[name='auth.value']").value === "pear-1200"`)
	b.fill("[name=rate_limit]", "100/s")
	b.click("#connection button.primary")
	b.see("#flash", "Connection saved")

	b.click("#connection-erp button")
	b.see("#trial.bad", "answered 401: *** has expired")
	b.await(fitsTheScreen)
	b.click("#connection-erp a.name")
	b.await(`document.querySelector("[name='auth.value']")?.value === "" && !document.documentElement.outerHTML.includes("pear-1200")`)
	b.fill("[name='auth.value']", "plum-4471")
	b.click("#connection button.primary")
	b.click("#connection-erp button")
	b.see("#trial.good", "answered 200")

	b.click("#connection-erp a.name")
	b.click("#connection a[data-dialog]")
	b.click("dialog button.grave")
	b.see("#connections", "No connections yet")
}
