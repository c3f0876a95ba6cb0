// Package refuse builds and inspects the refusals of every stage of the road.
package refuse

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/darn/darn/edit"
)

// File returns a refusal about the file at path.
func File(code edit.Code, path, format string, args ...any) *edit.Refusal {
	r := edit.Refuse(code, format, args...)
	r.Path = path
	return r
}

// Next gives r the step to take.
func Next(r *edit.Refusal, next string) *edit.Refusal {
	r.Next = next
	return r
}

// Because returns r as an error in which [errors.Is] also finds its cause.
func Because(r *edit.Refusal, cause error) error { return caused{r, cause} }

type caused struct {
	*edit.Refusal
	cause error
}

func (c caused) Unwrap() []error { return []error{c.Refusal, c.cause} }

// At names the path in each refusal of err that names none, and turns an error
// of the system into a refusal.
func At(path string, err error) error {
	refusals := edit.Refusals(err)
	for _, r := range refusals {
		r.Path = cmp.Or(r.Path, path)
	}
	if err == nil || len(refusals) > 0 {
		return err
	}
	what := err
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		what = pathErr.Err
	}
	return Because(File(edit.IOFailed, path, "%v", what), err)
}

// Has reports whether err holds a refusal with the code.
func Has(err error, code edit.Code) bool {
	return slices.ContainsFunc(edit.Refusals(err), func(r *edit.Refusal) bool { return r.Code == code })
}

// All returns the refusals of err. An error that holds none becomes one.
func All(err error) []*edit.Refusal {
	if refusals := edit.Refusals(err); len(refusals) > 0 {
		return refusals
	}
	code := edit.IOFailed
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		code = edit.Canceled
	}
	return []*edit.Refusal{{Code: code, Message: strings.ReplaceAll(err.Error(), "\n", "; ")}}
}

// Gravest returns the refusal that decides how a request ends. A failure
// outranks a refusal: sending the rest again would not help.
func Gravest(err error) *edit.Refusal {
	return slices.MaxFunc(All(err), func(a, b *edit.Refusal) int { return a.Code.ExitStatus() - b.Code.ExitStatus() })
}
