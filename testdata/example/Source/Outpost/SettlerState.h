#pragma once

#include "CoreMinimal.h"
#include "GameFramework/PlayerState.h"
#include "SettlerState.generated.h"

UCLASS()
class OUTPOST_API ASettlerState : public APlayerState
{
	GENERATED_BODY()

public:
	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly)
	void PayBounty(int32 Amount);

protected:
	UFUNCTION(Client, Reliable)
	void ClientAnnounceBounty(int32 Amount);

	UFUNCTION(BlueprintImplementableEvent)
	void ShowBounty(int32 Amount);

	UFUNCTION()
	void OnRep_Kills();

	UPROPERTY(ReplicatedUsing = OnRep_Kills, BlueprintReadOnly)
	int32 Kills = 0;

	// Only its owner should know how much a settler has.
	UPROPERTY(Replicated, BlueprintReadOnly)
	int32 Credits = 0;

	UPROPERTY(BlueprintReadOnly)
	int32 MedalsShown = 0;
};

UCLASS()
class OUTPOST_API AQuartermasterState : public ASettlerState
{
	GENERATED_BODY()

protected:
	UPROPERTY(Replicated, BlueprintReadOnly)
	int32 Requisitions = 0;
};
