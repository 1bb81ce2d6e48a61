// Streams each board among its arguments to the server that the first names, and prints the answers.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"google.golang.org/grpc"

	oxov1 "oxo/v1"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	connection, err := grpc.Dial(os.Args[1], grpc.WithInsecure())
	check(err)
	stream, err := oxov1.NewJudgeServiceClient(connection).JudgeStream(context.Background())
	check(err)
	for _, board := range os.Args[2:] {
		check(stream.Send(&oxov1.JudgeRequest{Problem: oxov1.Problem_PROBLEM_WINNER, Boards: []string{board}}))
		response, err := stream.Recv()
		check(err)
		fmt.Println(response.Results[0].GetAnswer())
	}
}
