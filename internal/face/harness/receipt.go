package harness

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/darn/darn/edit"
)

// A receipt holds what a settings file cannot tell about its own past. Most
// installs need none. It is kept in the user's state directory, not the project.
type receipt struct {
	// HidBuiltin says that darn, not the user, wrote the rule that hides the builtin editor.
	HidBuiltin bool `json:"hid_builtin,omitempty"`
	// Residue is the text that removing darn's entries leaves, where that is not
	// the original: an empty object that was there before is removed with them.
	Residue edit.Digest `json:"residue,omitempty"`
	// Repair turns the residue into the original.
	Repair edit.Splice `json:"repair,omitzero"`
}

// note records how to get from residue back to original.
func (r *receipt) note(residue, original image) {
	if residue != original {
		r.Residue, r.Repair = edit.Sum([]byte(residue.text)), difference(residue.text, original.text)
	}
}

// restore returns the original if text is the residue, and otherwise text. No text is no file.
func (r receipt) restore(text string) image {
	if r.Residue == edit.Sum([]byte(text)) {
		if original, err := edit.Apply(text, []edit.Splice{r.Repair}); err == nil {
			return image{original, true}
		}
	}
	return image{text, text != ""}
}

func receiptPath(file string) string {
	return inHome("XDG_STATE_HOME", ".local/state", "darn/installs/"+string(edit.Sum([]byte(realPath(file))))+".json")
}

// loadReceipt returns an empty receipt where there is none, or a damaged one.
func loadReceipt(file string) receipt {
	var r receipt
	if data, err := readRegular(receiptPath(file)); err != nil || json.Unmarshal(data, &r) != nil {
		return receipt{}
	}
	return r
}

func (r receipt) save(file string) error {
	path := receiptPath(file)
	switch {
	case r == loadReceipt(file):
		return nil
	case r == receipt{}:
		return os.Remove(path)
	case !filepath.IsAbs(path):
		return errors.New("there is no home directory to keep a record in")
	}
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return writeImage(path, image{string(data), true}, 0o600)
}
