package examples

import (
	"testing"

	"github.com/baton/baton/processes/definition"
)

func TestEachSampleParsesAndIsNamedAsItsFile(t *testing.T) {
	entries, err := Files.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			file, err := Files.ReadFile(entry.Name())
			if err != nil {
				t.Fatal(err)
			}
			process, err := definition.Parse(file)
			if err != nil {
				t.Fatal(err)
			}
			if process.Name+".yaml" != entry.Name() {
				t.Errorf("the process is named %s", process.Name)
			}
		})
	}
}
