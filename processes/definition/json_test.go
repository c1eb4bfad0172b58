package definition

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/baton/baton/processes/expression"
)

func TestAnyTextInAJSONFileArrivesIntact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("a1 \t\n\r\"'\\/:#,-{}[]&*!|<>%@?~é😀\u0000\u007f\u0085\u00a0\u2028\ufeff")
	text := func() string {
		runes := make([]rune, random.IntN(6))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(runes)
	}
	for i := range 1500 {
		variables := map[string]any{text(): text(), text(): []any{text(), map[string]any{text(): nil}, []any{}, true}}
		file := map[string]any{"name": "p", "variables": variables, "steps": []any{map[string]any{"id": "a", "log": "hi"}}}
		source, _ := json.Marshal(file)
		if i%3 > 0 {
			source, _ = json.MarshalIndent(file, "", []string{"", "\t", "  "}[i%3])
		}
		if got := expression.Text(mustParse(t, string(source)).Variables); got != expression.Text(variables) {
			t.Fatalf("%s\nwas read as %q", source, got)
		}
	}
}
