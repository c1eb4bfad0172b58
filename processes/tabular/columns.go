package tabular

import "github.com/go-json-experiment/json"

// Columns are the columns that a file must have.
type Columns struct{ names []string }

// UnmarshalData reads names with their types.
func (c *Columns) UnmarshalData(data []byte) error {
	var types map[string]any
	err := json.Unmarshal(data, &types)
	for name := range types {
		c.names = append(c.names, name)
	}
	return err
}
