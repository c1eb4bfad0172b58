package engine

import (
	"errors"

	"github.com/baton/baton/processes/sources"
)

// source returns what the run fetches from, which with an upload is whatever reads that.
func (o *owner) source() (sources.Kind, error) {
	if o.trigger.UploadID.IsZero() {
		return o.process.SourceKind(), nil
	}
	if reader := sources.ForUpload(o.process.SourceKind()); reader != nil {
		return reader, nil
	}
	return nil, errors.New("the job has an upload, but the process's source is no longer a file")
}
