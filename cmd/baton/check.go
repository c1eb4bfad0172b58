package main

import "fmt"

type checkCommand struct {
	Files []string `arg:"" name:"file" help:"Process files, in YAML or JSON."`
}

func (k checkCommand) Run(c console) (failure error) {
	for _, path := range k.Files {
		if _, err := readProcessFile(c, path); err != nil {
			failure = err
		} else {
			fmt.Fprintf(c.out, "%s: ok\n", path)
		}
	}
	return failure
}
