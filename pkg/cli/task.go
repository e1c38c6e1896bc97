package cli

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/mrgo/pkg/cluster"
)

// taskCommand is what a submitted program runs on the nodes.
func (a *app) taskCommand() *cobra.Command {
	return &cobra.Command{
		Use: cluster.TaskCommand + " map|reduce", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return cluster.RunTask(cmd.Context(), a.jobs, args[0], cluster.Streams{Stdin: os.Stdin, Stdout: a.stdout, Stderr: os.Stderr})
		},
	}
}
