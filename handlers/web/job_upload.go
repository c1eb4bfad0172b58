package web

import (
	"cmp"
	"errors"
	"io"
	"mime/multipart"
	"net/http"

	"github.com/baton/baton/handlers/bodylimit"
	"github.com/baton/baton/models/fault"
)

// maxFields bounds the parts of a form.
const maxFields = 12

// receiveUpload reads a multipart form into the visit's input, and stores its file as it arrives.
// The field "upload" then names that file. It reads on past a file that is refused, so the form keeps what was typed.
func (v *visit) receiveUpload() (refusal error) {
	form, err := v.gin.Request.MultipartReader()
	if errors.Is(err, http.ErrNotMultipart) {
		return nil
	}
	stored := ""
	defer func() {
		v.input.Set("upload", cmp.Or(stored, v.field("upload")))
		v.frame.Back = localPath(v.input.Get("next"))
	}()
	for fields := 0; err == nil && fields < maxFields; fields++ {
		var part *multipart.Part
		switch part, err = form.NextPart(); {
		case err == io.EOF: //nolint:errorlint // Wrapped, it means that the form was cut short.
			return refusal
		case err != nil:
		case part.FormName() == "file" && part.FileName() != "":
			upload, err := v.Control.Upload(v.ctx, v.frame.Actor, part.FileName(), part)
			if refusal = err; err == nil {
				stored = upload.ID.String()
			}
		default:
			var value []byte
			value, err = io.ReadAll(http.MaxBytesReader(nil, part, bodylimit.Default))
			v.input.Set(part.FormName(), string(value))
		}
	}
	return cmp.Or(refusal, fault.Errorf(fault.Invalid, "the form cannot be read: %w", cmp.Or(err, errors.New("it has too many fields"))))
}
