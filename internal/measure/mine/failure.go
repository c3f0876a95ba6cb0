package mine

import (
	"slices"
	"time"
)

// The reasons why a failure gives no case.
const (
	neverShown    = "the transcript never shows the whole file"
	changedUnseen = "the file changed in a way that the transcript does not record"
	notReproduced = "the edit does not fail on the rebuilt file"
	noHunk        = "the patch failed on an @@ header, or its hunk is not in the transcript"
	badPath       = "the path cannot be part of a case"
)

// A failure is an edit that found no place, or several, with the evidence around it.
type failure struct {
	change
	// line of the transcript, path of the file from the project, and the model that sent the edit.
	line        int
	path, model string
	// name is the file's absolute path, and time that of the failure.
	name string
	time time.Time
	// reproduces reports whether the client would fail on a text as it did.
	reproduces func(text string) bool

	// past is the file as last known before the failure, and earlier its versions before that.
	past    version
	earlier []string
	// made and since are the changes made before the failure, and after it.
	made, since []change
	// shown holds, by number, the lines that were read between the two.
	shown map[int]string
	// later is the first whole text seen afterwards, with those changes taken back.
	later    version
	sawLater bool
}

// rebuild returns the file as it was at the failure, or the reason why that is not known.
func (f *failure) rebuild() (text, reason string) {
	// A later text also holds what a formatter or a person changed, which is often why the edit failed.
	// After a command it may hold the agent's own way round the failure instead.
	versions := []version{f.past}
	if f.sawLater && f.later.doubt == certain {
		versions = []version{f.later}
	} else if f.sawLater {
		versions = append(versions, f.later)
	}
	versions = slices.DeleteFunc(versions, func(v version) bool { return v.doubt == unknown })
	for _, v := range versions {
		if f.reproduces(v.text) {
			return v.text, ""
		}
	}
	switch {
	case len(versions) > 0:
		return "", notReproduced
	case f.sawLater || f.past.text != "" || len(f.earlier) > 0:
		return "", changedUnseen
	}
	return "", neverShown
}
