package workspace

import (
	"context"

	"github.com/darn/darn/lsp"
)

// defaultListed entries of a list are returned; more are better met by a narrower question.
const defaultListed = 200

// A NavigateRequest asks a language server about one symbol.
type NavigateRequest struct {
	lsp.Target
	// Limit is how many locations to return. Zero means 200.
	Limit int `json:"limit,omitempty"`
}

// A LocationsResult lists places, each with its source line.
type LocationsResult struct {
	Status    Status         `json:"status"`
	Locations []lsp.Location `json:"locations"`
	// Omitted counts the locations beyond the limit.
	Omitted int `json:"omitted,omitempty"`
}

// Def returns where a symbol is defined.
func (w *Workspace) Def(ctx context.Context, req NavigateRequest) (*LocationsResult, error) {
	return w.locations(ctx, req, (*lsp.Pool).Definition)
}

// Refs returns where a symbol is declared and used.
func (w *Workspace) Refs(ctx context.Context, req NavigateRequest) (*LocationsResult, error) {
	return w.locations(ctx, req, (*lsp.Pool).References)
}

func (w *Workspace) locations(
	ctx context.Context, req NavigateRequest, ask func(*lsp.Pool, context.Context, lsp.Target) ([]lsp.Location, error),
) (*LocationsResult, error) {
	pool, err := w.poolFor(ctx, &req.Path)
	if err != nil {
		return nil, err
	}
	found, err := ask(pool, ctx, req.Target)
	if err != nil {
		return nil, w.explainUntrusted(err)
	}
	res := &LocationsResult{Status: StatusOK}
	res.Locations, res.Omitted = listed(found, req.Limit)
	return res, nil
}

// A HoverResult describes a symbol.
type HoverResult struct {
	Status Status `json:"status"`
	// Text is the signature and documentation, mostly as Markdown.
	Text string `json:"text"`
	// Location is the occurrence that was asked about.
	Location lsp.Location `json:"location"`
}

// Hover returns a symbol's signature and documentation.
func (w *Workspace) Hover(ctx context.Context, req NavigateRequest) (*HoverResult, error) {
	pool, err := w.poolFor(ctx, &req.Path)
	if err != nil {
		return nil, err
	}
	text, at, err := pool.Hover(ctx, req.Target)
	if err != nil {
		return nil, w.explainUntrusted(err)
	}
	return &HoverResult{Status: StatusOK, Text: w.policy().Redactor()("", text), Location: at}, nil
}

// A SymRequest searches the project's declarations.
type SymRequest struct {
	// Query is a name or a part of one.
	Query string `json:"query"`
	// Limit is how many symbols to return. Zero means 200.
	Limit int `json:"limit,omitempty"`
}

// A SymResult lists declarations, those of exactly the name first.
type SymResult struct {
	Status  Status       `json:"status"`
	Symbols []lsp.Symbol `json:"symbols"`
	// Omitted counts the symbols beyond the limit.
	Omitted int `json:"omitted,omitempty"`
}

// Sym returns the declarations whose names resemble a query.
func (w *Workspace) Sym(ctx context.Context, req SymRequest) (*SymResult, error) {
	pool, err := w.poolFor(ctx, new(""))
	if err != nil {
		return nil, err
	}
	found, err := pool.Symbols(ctx, req.Query)
	if err != nil {
		return nil, w.explainUntrusted(err)
	}
	res := &SymResult{Status: StatusOK}
	res.Symbols, res.Omitted = listed(found, req.Limit)
	return res, nil
}

// poolFor readies the workspace for a question to a server, and replaces a path
// that is not empty by the real one.
func (w *Workspace) poolFor(ctx context.Context, path *string) (_ *lsp.Pool, err error) {
	d, err := w.view(ctx, "")
	defer d.tell(&err)
	if err == nil && *path != "" {
		*path, err = d.Resolve(*path)
	}
	if err != nil {
		return nil, err
	}
	return w.pool(), nil
}

// listed returns the start of all, never nil, and how much it leaves out.
func listed[T any](all []T, limit int) (start []T, omitted int) {
	if limit <= 0 {
		limit = defaultListed
	}
	start = append([]T{}, all[:min(len(all), limit)]...)
	return start, len(all) - len(start)
}
