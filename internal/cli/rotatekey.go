package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/toolroom-dev/toolroom/internal/app"
)

func rotateKeyCommand(p Process) *cobra.Command {
	opts := app.Options{Getenv: p.Getenv}
	cmd := &cobra.Command{
		Use:   "rotate-key",
		Short: "Encrypt all secrets with a new key",
		Long: "Encrypt all secrets with a new key. Stop every server first.\n\n" +
			"A key file in the data folder is replaced. If the key is in TOOLROOM_SECRET_KEY, put the new\n" +
			"one in TOOLROOM_NEW_SECRET_KEY, and start the server with the new one afterwards.",
		Example: "  toolroom rotate-key --data /var/lib/toolroom",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			resealed, err := app.RotateKey(cmd.Context(), opts)
			if err != nil {
				return err
			}
			fmt.Fprintf(p.Stderr, "%d values are encrypted with the new key. Older backups still need the old one.\n", resealed)
			return nil
		},
	}
	registerStorage(cmd.Flags(), &opts)
	return cmd
}
