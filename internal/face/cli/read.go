package cli

import (
	"github.com/spf13/cobra"

	"github.com/darn/darn/edit"
	"github.com/darn/darn/internal/face/render"
	"github.com/darn/darn/workspace"
)

func (a *app) readCommands() []*cobra.Command {
	return []*cobra.Command{a.readCommand(), a.findCommand()}
}

const planUsage = "look at the file as the stored `PLAN` would leave it"

func (a *app) readCommand() *cobra.Command {
	var req workspace.ReadRequest
	cmd := &cobra.Command{
		Use:   "read PATH...",
		Short: "Print numbered lines and the file's SHA-256",
		Example: `  darn read server.go --offset 120 --limit 40
  darn read server.go --symbol Server.Close --symbol NewServer
  darn read server.go client.go --lines 1:30
  darn read report.ipynb --cells`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return a.readMany(cmd, req, args)
			}
			req.Path = fromHere(args[0])
			return runVerb(a, cmd, (*workspace.Workspace).Read, req, render.Read)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&req.Offset, "offset", 0, "start at `LINE`, counting from 1, or back from the end if it is negative")
	flags.IntVar(&req.Limit, "limit", 0, "print at most `N` lines")
	lineFlags(cmd, &req.StartLine, &req.EndLine, "print only ")
	flags.BoolVar(&req.Cells, "cells", false, "print a notebook's cells without their outputs; --offset and --limit count cells")
	flags.StringArrayVar(&req.Symbols, "symbol", nil, "print only the function, type, heading or key `NAME`; may be repeated")
	flags.Var(textFlag{&req.Since}, "since", "print only what changed since the file had this `HASH`")
	flags.IntVar(&req.MaxBytes, "max-bytes", 0, "stop after about `N` bytes, and say where to go on")
	flags.IntVar(&req.Column, "column", 0, "start at character `N` of the first line")
	flags.StringVar(&req.Plan, "plan", "", planUsage)
	encodingFlag(flags, &req.Encoding)
	return cmd
}

// readMany prints the files that can be read, and fails as the first other one does.
func (a *app) readMany(cmd *cobra.Command, one workspace.ReadRequest, paths []string) error {
	req := workspace.ReadManyRequest{ReadRequest: one}
	for _, path := range paths {
		req.Paths = append(req.Paths, fromHere(path))
	}
	w, err := a.open(cmd)
	if err != nil {
		return err
	}
	res, err := w.ReadMany(cmd.Context(), req)
	if err == nil {
		err = a.show(res, render.ReadMany(res))
	}
	if err == nil && len(res.Refusals) > 0 {
		return exitStatus(res.Refusals[0].Code.ExitStatus())
	}
	return err
}

func (a *app) findCommand() *cobra.Command {
	var e edit.Edit
	var encoding, plan string
	cmd := &cobra.Command{
		Use:   "find PATH --old TEXT",
		Short: "List every place where a text fits, and on which rung",
		Example: `  darn find server.go --old 'return nil'
  darn find server.go --old-file block.txt --max-rung indent`,
		Args: takes,
		RunE: func(cmd *cobra.Command, args []string) error {
			old, err := a.textOf(cmd, "old")
			if err != nil {
				return err
			}
			return runVerb(a, cmd, (*workspace.Workspace).Find, workspace.FindRequest{
				Path: fromHere(args[0]), Old: old, Before: e.Before, After: e.After, Within: e.Within, Anchor: e.Anchor,
				MaxRung: e.MaxRung, Encoding: encoding, Plan: plan,
			}, render.Find)
		},
	}
	textFlags(cmd.Flags(), "old", "to look for")
	searchFlags(cmd, &e, &encoding)
	cmd.Flags().StringVar(&plan, "plan", "", planUsage)
	return cmd
}
