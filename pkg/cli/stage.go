package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/mrgo/internal/command"
	"example.com/mrgo/pkg/streaming"
)

func (a *app) mapCommand() *cobra.Command {
	return a.stageCommand("map", streaming.Mapper)
}

func (a *app) reduceCommand() *cobra.Command {
	return a.stageCommand("reduce", streaming.Reducer)
}

func (a *app) newTask() *streaming.Task {
	return &streaming.Task{Stdin: os.Stdin, Stdout: a.stdout, Stderr: os.Stderr, Getenv: os.Getenv}
}

func (a *app) stageCommand(verb string, stage streaming.Stage) *cobra.Command {
	task := a.newTask()
	cmd := &cobra.Command{
		Use:               verb + " JOB",
		Short:             fmt.Sprintf("Run one %s task on stdin and stdout", verb),
		Example:           fmt.Sprintf("  cat FILE | %[1]s map %[2]s | sort | %[1]s reduce %[2]s", command.Name(), a.jobs[0].Name),
		ValidArgsFunction: a.completeJob,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if task.Job, args, err = a.job(args, task.Options); err != nil {
				return err
			}
			if len(args) > 0 {
				return command.Usage(fmt.Errorf("unexpected argument %q: the input is read from stdin", args[0]))
			}
			return task.RunAsProcess(cmd.Context(), stage)
		},
	}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	command.TaskFlags(flags, &task.Options, &task.WholeJob)
	cmd.Flags().AddGoFlagSet(flags)
	return cmd
}

// tellReducer returns err, and passes it down the pipe if it kept a mapper from starting.
func (a *app) tellReducer(cmd *cobra.Command, err error) error {
	if _, usage := errors.AsType[command.UsageError](err); usage && cmd.Name() == "map" {
		return a.newTask().Refuse(streaming.Mapper, err)
	}
	return err
}
