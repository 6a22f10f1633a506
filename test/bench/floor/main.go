// Command floor is an SDK server that returns a ready-made response, so its
// time is that of gRPC and protobuf alone.
package main

import (
	"context"

	"github.com/alecthomas/kong"
	"github.com/crossplane/function-sdk-go"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
)

type floor struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	response fnv1.RunFunctionResponse
}

func (f *floor) RunFunction(context.Context, *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	return &f.response, nil
}

func main() {
	var cli struct {
		Response []byte `arg:"" type:"filecontent"`
		Address  string
		Insecure bool
	}
	command, f := kong.Parse(&cli), &floor{}
	command.FatalIfErrorf(proto.Unmarshal(cli.Response, &f.response))
	command.FatalIfErrorf(function.Serve(f, function.Listen("tcp", cli.Address), function.Insecure(cli.Insecure), function.WithMetricsServer("")))
}
