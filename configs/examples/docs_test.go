package examples

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/baton/baton/processes/definition"
)

var (
	processBlock = regexp.MustCompile("(?s)```yaml\n(name: .*?)```")
	localLink    = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

func TestEveryProcessFileInTheDocsLoadsAndEveryLinkLeadsSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	files := 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range processBlock.FindAllSubmatch(text, -1) {
			files++
			if _, err := definition.Parse(block[1]); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
		for _, link := range localLink.FindAllSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if files < 5 {
		t.Errorf("found only %d process files", files)
	}
}
